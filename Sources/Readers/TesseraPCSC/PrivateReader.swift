import Glibc
import TesseraISO7816
import TesseraSupport

/// A pcscd of our own with one reader. Its sockets, configuration and log are in a private folder.
package struct PrivateReader {
  private static let startLimit: Duration = .seconds(20)
  private static let stopLimit: Duration = .seconds(2)

  let folder: String
  let clientSocket: String
  let controlSocket: String
  private let isCatchingSignals: Bool
  private var server: ReaderServer?
  private var daemon: ChildProcess?

  /// Runs `body` once clients can see what is in the slot. Nothing is left behind. pcscd ends with the calling thread.
  ///
  /// - Returns: The signal that came before that, if one did.
  @discardableResult
  static func with(
    _ slot: CardSlot, catchingSignals: Bool, clientSocket: String? = nil,
    _ body: (inout PrivateReader) throws(TesseraError) -> Void
  )
    throws(TesseraError) -> Int32?
  {
    let (program, driver) = try (findPCSCD(), ReaderConfiguration.driverPath())
    if catchingSignals { try Signals.startCatching() }
    let home = try makeFolder()
    defer { withExtendedLifetime(home) {} }
    let folder = home.path
    var reader = PrivateReader(
      folder: folder, clientSocket: clientSocket ?? folder + "/pcscd.comm",
      controlSocket: clientSocket.map { $0 + ".control" } ?? folder + "/control",
      isCatchingSignals: catchingSignals)
    defer { reader.stop() }
    if let signal = try reader.start(program, driver: driver, slot: slot) { return signal }
    defer { slot.warnOfUnmetFaults() }
    try body(&reader)
    return nil
  }

  mutating func serve(milliseconds: Int32 = -1) -> ReaderServer.Signal? { server?.serve(milliseconds: milliseconds) }

  /// Starts a client. One that prints to files gets no input, and a process group of its own.
  func start(_ command: [String], printingTo files: (output: String, errors: String)?) throws(TesseraError)
    -> ChildProcess
  {
    let own = ["PCSCLITE_CSOCK_NAME=": clientSocket, "TESSERA_CONTROL=": controlSocket]
    let environment = Invocation.environment.filter { !own.keys.contains(where: $0.hasPrefix) } + own.map { $0 + $1 }
    let outputs = try (files.map { [$0.output, $0.errors] } ?? []).map(Self.makeOutput)
    defer { withExtendedLifetime(outputs) {} }
    do {
      guard files != nil else { return try ChildProcess(command, environment: environment) }
      return try ChildProcess(
        command, environment: environment, descriptors: [nil] + outputs.map(\.descriptor), role: .groupLeader)
    } catch {
      throw .system(error, "cannot run \(command.first ?? "")")
    }
  }

  /// Returns the signal that interrupted it, if one did.
  private mutating func start(_ program: String, driver: String, slot: CardSlot) throws(TesseraError) -> Int32? {
    let (cardSocket, configuration, log): (String, String, String) = (
      folder + "/card", folder + "/conf", folder + "/log"
    )
    // pcscd's configuration cannot spell every path, so it names the driver through a link in our folder.
    let text: String = try ReaderConfiguration.text(socket: cardSocket, driver: folder + "/driver.so")
    try Path.makeLink(at: folder + "/driver.so", to: driver)
    try Path.makeFolders(configuration)
    try OutputFile.save(Array(text.utf8), to: configuration + "/tessera", kind: .new)
    server = try ReaderServer(
      slot: slot, listeningAt: cardSocket, controlPath: controlSocket, catchingSignals: isCatchingSignals)
    daemon = try startDaemon(program, configuration: configuration, log: log)

    let deadline: ContinuousClock.Instant = .now + Self.startLimit
    while server?.slot.isKnownToClients == false {
      if let signal = server?.serve(milliseconds: 100), signal.number != SIGCHLD { return signal.number }
      if daemon?.hasEnded() == true { daemon = nil }
      guard daemon != nil, .now < deadline else {
        let output: String = String(decoding: (try? RegularFile(path: log).read(2000)) ?? [], as: UTF8.self)
        let said: String = output.split(whereSeparator: \.isNewline).joined(separator: "; ")
        let advice: String =
          said.firstRange(of: "cannot create /run/pcscd") == nil ? "" : "; make that folder: sudo mkdir /run/pcscd"
        throw .invalid(
          .systemCallFailed, "\(program) \(daemon == nil ? "ended" : "did not find the card"): \(said)\(advice)")
      }
    }
    return nil
  }

  private func startDaemon(_ program: String, configuration: String, log: String) throws(TesseraError) -> ChildProcess {
    let (listener, output) = try (Socket.listening(at: clientSocket), Self.makeOutput(at: log))
    defer { withExtendedLifetime((listener, output)) {} }
    // Socket activation: descriptor 3, and the daemon's own id, which the shell fills in.
    let shell = ["/bin/sh", "-c", #"LISTEN_FDS=1 LISTEN_PID=$$ exec "$0" "$@""#]
    let command = shell + [program, "--foreground", "--config", configuration] + Self.polkitOptions(of: program)
    let descriptors = [nil, output.descriptor, output.descriptor, listener.descriptor]
    do { return try ChildProcess(command, descriptors: descriptors, role: .pcscd) } catch {
      throw .system(error, "cannot start \(program)")
    }
  }

  private static func makeOutput(at path: String) throws(TesseraError) -> OutputFile {
    try .start(with: [], at: path, kind: .new, isPrivate: true)
  }

  private mutating func stop() {
    server = nil
    if let daemon {
      daemon.send(SIGTERM)
      let deadline: ContinuousClock.Instant = .now + Self.stopLimit
      while !daemon.hasEnded() {
        if .now > deadline { daemon.send(SIGKILL) }
        // It is stopping already, and a signal that waited would look like a hang.
        if isCatchingSignals { _ = Signals.next() }
        usleep(1000)
      }
    }
  }

  /// In TMPDIR, unless that is too long for a socket's path, has characters that pcscd cannot read, or is in /run, which
  /// pcscd may not see.
  package static func makeFolder() throws(TesseraError) -> PrivateFolder {
    let preferred: String? = Invocation.variable("TMPDIR").flatMap(Path.resolve)
    let parent: String =
      preferred.flatMap { $0.utf8.count <= 70 && !$0.hasPrefix("/run/") && ReaderConfiguration.canSpell($0) ? $0 : nil }
      ?? "/tmp"
    let folder = try PrivateFolder(in: parent)
    Signals.leftovers.withLock { $0.folder = folder.path }
    return folder
  }

  /// From 2.0.1, pcsc-lite asks polkit, which turns away clients outside a local login. The private folder already keeps
  /// other users out. Older versions refuse the option.
  private static func polkitOptions(of program: String) -> [String] {
    let option = "--disable-polkit"
    return Tool.output(of: [program, "--help"])?.firstRange(of: option) == nil ? [] : [option]
  }

  private static func findPCSCD() throws(TesseraError) -> String {
    let named = Invocation.variable("TESSERA_PCSCD")
    guard let program = named ?? Tool.find("pcscd", orIn: ["/usr/sbin", "/usr/local/sbin"]),
      access(program.forSystem, X_OK) == 0
    else {
      let place = named.map { " at \($0), which TESSERA_PCSCD names" } ?? ""
      let advice = "On Debian or Ubuntu: sudo apt-get install pcscd"
      throw TesseraError(.unreadableFile, "pcscd was not found\(place). \(advice)")
    }
    return program
  }
}
