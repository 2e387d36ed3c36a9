import Baselines
import Glibc
import Tessera

let folder = ".build/bench"
let bareCall: @Sendable (Int) -> Void = { baseline_call(folder + "/echo.so", $0) }

/// The echo applet on a card, selected.
struct Echo: Sendable {
  static let payload = [UInt8](1...32)
  static let command: [UInt8] = [0x80, 0x01, 0, 0, 32] + payload + [0]

  let card = SecureElement(seed: 1)
  let selects: [[UInt8]]

  static func module(_ isolation: Isolation? = nil) throws -> Module {
    try Plugin(path: folder + "/echo.so", isolation: isolation).modules[0]
  }

  init(_ module: Module? = nil, instances: Int = 1) throws {
    let module = try module ?? Self.module()
    let aids = try (0..<instances).map {
      try AID(bytes: [0xF0, 0, 0, 0, 0x0E] + UInt16(truncatingIfNeeded: $0 * 40503).bigEndianBytes)
    }
    for aid in aids { try card.install(module, as: aid) }
    selects = aids.map { CommandAPDU.select($0).bytes }
    try check(card.transmit(selects[instances / 2]) == .success)
  }

  func echo(_ count: Int) throws {
    var data: [UInt8] = []
    try echo(count, into: &data)
  }

  func echo(_ count: Int, into data: inout [UInt8]) throws {
    let (card, command, payload) = (card, Self.command, Self.payload)
    for _ in 0..<count { try check(card.transmit(command, into: &data) == .success && isSame(data, payload)) }
  }

  func echoConveniently(_ count: Int) throws {
    let (card, command, payload) = (card, Self.command, Self.payload)
    for _ in 0..<count {
      let response = try card.transmit(command)
      try check(response.status == .success && isSame(response.data, payload))
    }
  }

  func select(_ count: Int) throws {
    var (data, next): ([UInt8], Int) = ([], 0)
    let (card, selects) = (card, selects)
    for _ in 0..<count {
      try check(card.transmit(selects[next], into: &data) == .success && data.isEmpty)
      next = next + 1 == selects.count ? 0 : next + 1
    }
  }

  func store(_ count: Int) throws {
    for number in 0..<count {
      try check(
        card.transmit(
          [0x80, 0x02, 0, 0, 32] + Self.payload.prefix(24) + (number &+ Int.random(in: 0 ... .max)).bigEndianBytes)
          == .success)
    }
  }
}

/// One command, on one card.
func commandFigures() -> [Figure] {
  [
    .ratio("echo", atMost: 12) { (try Echo().echo, over: bareCall) },
    Figure(key: "echo_allocations", target: 0) {
      var (echo, data) = (try Echo(), [UInt8]())
      let atFirst = allocation_count()
      try echo.echo(1, into: &data)
      let before = allocation_count()
      // The first reply needs a buffer. If that is not counted, nothing is.
      try check(before > atFirst)
      try echo.echo(10_000, into: &data)
      return (Double(allocation_count() - before) / 10_000, "in each of 10,000")
    },
    .ratio("echo_convenient", atMost: 25) { (try Echo().echoConveniently, over: bareCall) },
    .ratio("echo_swift", atMost: 25) {
      (
        try Echo(Plugin(path: ".build/release/lib_TesseraTestApplet.so", isolation: nil).modules[0]).echo,
        over: bareCall
      )
    },
    .ratio("select", atMost: 30) { (try Echo().select, over: bareCall) },
    .ratio("echo_1000", atMost: 1.2) { (try Echo(instances: 1000).echo, over: try Echo().echo) },
    .ratio("select_1000", atMost: 2) { (try Echo(instances: 1000).select, over: try Echo().select) },
    .ratio("isolated", atMost: 1.3) { (try Echo(Echo.module(Isolation())).echo, over: { baseline_round_trip($0) }) },
    .ratio("durable", atMost: 1.5) { try durable(overLog: false) },
    .ratio("durable_over_wal") { try durable(overLog: true) },
    .ratio("two_threads", atMost: 1.2) {
      let (one, other) = (try Echo(), try Echo())
      return ({ try inThreads([one, other], 1000 * $0) }, over: { try inThreads([one], 1000 * $0) })
    },
  ]
}

private func durable(overLog: Bool) throws -> (Work, over: Work) {
  let (echo, image, database) = (try Echo(), "\(folder)/\(overLog).card", "\(folder)/\(overLog).sqlite")
  for path in [image, database, database + "-wal", database + "-shm"] { unlink(path) }
  try echo.card.createImage(at: image)
  return (echo.store, over: { baseline_commit(database, overLog ? 1 : 0, $0) })
}

private final class Job: @unchecked Sendable {
  let work: () throws -> Void
  var error: (any Error)?

  init(_ work: @escaping () throws -> Void) { self.work = work }
}

private func inThreads(_ echoes: [Echo], _ count: Int) throws {
  let jobs = echoes.map { echo in Job { try echo.echo(count) } }
  let threads = try jobs.map { job in
    var thread = pthread_t()
    let result = pthread_create(
      &thread, nil,
      { pointer in
        let job = pointer.map { Unmanaged<Job>.fromOpaque($0).takeUnretainedValue() }
        do { try job?.work() } catch { job?.error = error }
        return nil
      }, Unmanaged.passUnretained(job).toOpaque())
    try check(result == 0)
    return thread
  }
  for thread in threads { pthread_join(thread, nil) }
  if let error = jobs.compactMap(\.error).first { throw error }
}
