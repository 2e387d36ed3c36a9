internal import CTesseraLoader
internal import CTesseraOpenSSL
import Glibc
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// A running `tessera-worker`. Nothing that it does can block the host past its deadline. Releasing this kills it.
///
/// One card uses it, under that card's lock.
final class WorkerProcess: Worker, WorkerLink, @unchecked Sendable {
  /// How much of what a plugin prints in one callback is kept: the end, where a crash is.
  private static let outputLimit: Int = 16 << 10
  /// How long a dying worker has for its backtrace.
  private static let lastWordsLimit: Duration = .seconds(1)
  /// A service that takes the host longer than this, such as making an RSA key, is not charged to the plugin.
  private static let slowService: Duration = .milliseconds(1)
  /// The most that is excused in one callback, so that a loop of slow services ends too.
  private static let excuseLimit: Duration = .seconds(60)

  /// What starting and ending a worker costs a watched card, in bytecodes.
  private static let startingWork: (copy: Int, newProcess: Int) = (100_000, 800_000)

  private let isolation: Isolation
  private var isCopy: Bool = false
  private let socket: Int32
  private let outputPipe: Int32
  private let lifeline: Int32
  /// Nil once it has been reaped.
  private var child: ChildProcess?
  private var deadline: ContinuousClock.Instant?
  private var excused: Duration = .zero
  /// As large as a pipe, so that one read empties it.
  private let buffer: UnsafeMutableBufferPointer<UInt8> = .allocate(capacity: 64 << 10)
  private var patience: tessera_patience = tessera_patience()
  private var unread: [UInt8] = []
  private var output: [UInt8] = []
  private var isOutputOpen: Bool = true
  /// The filling of the watch that it has last been told of.
  private var filling: UInt8?
  /// Nil until it is watched.
  private var starvation: Starvation?
  /// Whether it must end as a program does, to write its counts of coverage.
  var endsCleanly: Bool = false
  /// The card's turn at its last callback.
  var lastTurn: Int?

  convenience init(arguments: [String], environment: [String], isolation: Isolation) throws(TesseraError) {
    do {
      try self.init(isolation: isolation) { theirs throws(SystemError) in
        let (socket, output, lifeline) = (theirs[0], theirs[1], theirs[2])
        return try ChildProcess(
          arguments, environment: environment, descriptors: [nil, output, output, socket, lifeline])
      }
    } catch {
      throw .system(error, "cannot start \(arguments[0])", code: .isolationUnavailable)
    }
  }

  /// A copy of a forking worker, or nil if that has failed.
  func fork() -> WorkerProcess? {
    let worker = try? WorkerProcess(isolation: isolation) { theirs throws(SystemError) in
      var copy: pid_t = 0
      let error = tessera_fork_worker(socket, &copy, theirs)
      guard error == 0 else { throw SystemError(error) }
      return ChildProcess(id: copy)
    }
    worker?.isCopy = true
    return worker
  }

  /// `start` gets the worker's ends of its socket, its output and its lifeline.
  private init(isolation: Isolation, start: ([Int32]) throws(SystemError) -> ChildProcess) throws(SystemError) {
    var (ours, theirs): ([Int32], [Int32]) = ([0, 0, 0], [0, 0, 0])
    let error = tessera_open_channels(&ours, &theirs)
    defer { for descriptor in theirs { close(descriptor) } }
    (socket, outputPipe, lifeline) = (ours[0], ours[1], ours[2])
    self.isolation = isolation
    guard error == 0 else { throw SystemError(error) }
    child = try start(theirs)
    var timeout: timeval = timeval(tv_sec: 0, tv_usec: 10_000)
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, socklen_t(MemoryLayout<timeval>.size))
  }

  deinit {
    if endsCleanly, child != nil {
      startDeadline()
      try? send(WorkerMessage(tessera_message_exit))
      _ = try? receive()
    }
    child?.kill()
    buffer.deallocate()
    for descriptor in [socket, outputPipe, lifeline] { close(descriptor) }
  }

  /// Starts the time that a callback has.
  func startDeadline() {
    deadline = isolation.deadline.map { .now + $0 }
    excused = .zero
    starvation?.forgetThePast()
  }

  func follow(_ watch: Watch, of instrumentation: Instrumentation) throws(WorkerFailure) {
    guard filling != watch.filling else { return }
    if filling == nil {
      watch.trail?.work += isCopy ? Self.startingWork.copy : Self.startingWork.newProcess
      starvation = (child?.id).map(Starvation.init)
    }
    filling = watch.filling
    let followsCoverage = watch.trail != nil && instrumentation.hasCoverage
    try send(
      WorkerMessage(
        tessera_message_watch, [UInt32(watch.filling), followsCoverage ? 1 : 0], [instrumentation.counterRuns]))
    _ = try receive()
  }

  /// A worker that has died has no heap. The next callback will say how it died.
  func measureHeap() -> Int {
    startDeadline()
    try? send(WorkerMessage(tessera_message_measure))
    return Int((try? receive())?.numbers[0] ?? 0)
  }

  func excuse(_ time: Duration) {
    guard time > Self.slowService, excused < Self.excuseLimit else { return }
    excused += time
    deadline = deadline?.advanced(by: time)
  }

  /// What the plugin has printed since this was last asked.
  func takeOutput() -> [String] {
    var waiting: pollfd = pollfd(fd: isOutputOpen ? outputPipe : -1, events: Int16(POLLIN), revents: 0)
    if poll(&waiting, 1, 0) > 0 { readOutput() }
    guard !output.isEmpty else { return [] }
    return exchange(&output, with: []).split(separator: UInt8(ascii: "\n")).map { String(decoding: $0, as: UTF8.self) }
  }

  func send(_ message: WorkerMessage) throws(WorkerFailure) {
    var rest: ArraySlice<UInt8> = message.bytes[...]
    while !rest.isEmpty {
      let count: Int = rest.withUnsafeBytes {
        Glibc.send(socket, $0.baseAddress, $0.count, Int32(MSG_DONTWAIT | MSG_NOSIGNAL))
      }
      // If the worker has gone, the next receive says how.
      guard count >= 0 || errno == EAGAIN || errno == EINTR else { return }
      if count < 0, !wait(for: POLLOUT) { throw overdue() }
      rest = rest.dropFirst(max(count, 0))
    }
  }

  func receive() throws(WorkerFailure) -> WorkerMessage {
    while true {
      if let message = try WorkerMessage(taking: &unread) {
        guard message.type != tessera_message_crashed else { throw ended(failure(of: message)) }
        return message
      }
      // Most answers come within the socket's own short timeout, and a plain read is the cheapest way to wait for those.
      let before: Int = unread.count
      guard timeLeft() != .zero else { throw overdue() }
      guard read(socket, onto: &unread) else { throw ended(nil) }
      guard unread.count > before || wait(for: POLLIN) else { throw overdue() }
    }
  }

  /// Nil if there is no deadline. On a watched card, time that was spent waiting for a processor does not count.
  private func timeLeft() -> Duration? {
    guard let left = deadline.map({ $0 - .now }) else { return nil }
    guard left <= .zero else { return left }
    excuse(starvation?.take() ?? .zero)
    return deadline.map { max($0 - .now, .zero) }
  }

  /// Waits for the socket, and collects output meanwhile. Returns false at the deadline.
  private func wait(for event: Int32) -> Bool {
    while true {
      let left: Duration? = timeLeft()
      if left == .zero { return false }
      var watched: [pollfd] = [
        pollfd(fd: event == 0 ? -1 : socket, events: Int16(event), revents: 0),
        pollfd(fd: isOutputOpen ? outputPipe : -1, events: Int16(POLLIN), revents: 0),
      ]
      poll(&watched, 2, left.map { Int32(min($0 / .milliseconds(1), 60_000)) + 1 } ?? -1)
      if watched[1].revents != 0 { readOutput() }
      if watched[0].revents != 0 || (event == 0 && !isOutputOpen) { return true }
    }
  }

  private func readOutput() {
    isOutputOpen = read(outputPipe, onto: &output)
    output = output.suffix(Self.outputLimit)
  }

  /// Returns false at the end of the stream.
  private func read(_ descriptor: Int32, onto bytes: inout [UInt8]) -> Bool {
    let count: Int =
      descriptor == socket
      ? tessera_receive(socket, buffer.baseAddress, buffer.count, &patience)
      : Glibc.read(descriptor, buffer.baseAddress, buffer.count)
    guard count > 0 else { return count < 0 && (errno == EINTR || errno == EAGAIN) }
    bytes.append(contentsOf: UnsafeBufferPointer(rebasing: buffer[..<count]))
    return true
  }

  private func overdue() -> WorkerFailure {
    child?.send(SIGXCPU)
    let services = excused < Self.excuseLimit ? "" : ", with \(Self.excuseLimit) more for the host's services"
    return ended(
      WorkerFailure("did not finish within its deadline of \(isolation.deadline ?? .zero)\(services)", kind: .hang))
  }

  /// Collects the worker's last output, and makes sure that it is dead.
  private func ended(_ known: WorkerFailure?) -> WorkerFailure {
    deadline = .now + Self.lastWordsLimit
    if isOutputOpen { _ = wait(for: 0) }
    guard let (signal, status) = child.take()?.kill() else { return known ?? WorkerFailure("ended") }
    return known ?? WorkerFailure(signal == 0 ? "exited with status \(status)" : "was killed by signal \(signal)")
  }

  private func failure(of crash: WorkerMessage) -> WorkerFailure {
    if !crash.parts[0].isEmpty { return WorkerFailure(crash.text.printable, kind: .outOfBounds) }
    if crash.numbers[1] != 0 { return WorkerFailure("overflowed its stack") }
    let signal = Int32(truncatingIfNeeded: crash.numbers[0])
    // These are how a failed allocation ends: in C, in Swift, and in Rust or C++.
    if crash.numbers[2] != 0, [SIGSEGV, SIGILL, SIGTRAP, SIGABRT].contains(signal), let limit = isolation.memoryLimit {
      return WorkerFailure("ran out of memory at its limit of \(limit >> 20) MiB", kind: .outOfMemory)
    }
    return WorkerFailure(Self.describe(signal))
  }

  private static func describe(_ signal: Int32) -> String {
    switch signal {
    case SIGSEGV, SIGBUS: return "crashed on a bad memory access"
    case SIGILL, SIGTRAP: return "hit a trap"
    case SIGFPE: return "crashed on an arithmetic fault"
    case SIGABRT: return "aborted"
    default: return "was stopped by signal \(signal)"
    }
  }
}
