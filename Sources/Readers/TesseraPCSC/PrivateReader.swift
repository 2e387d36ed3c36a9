internal import CTesseraProcess
import Glibc
import TesseraISO7816
import TesseraPlugins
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
  private var daemon: pid_t?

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
  func start(_ command: [String], printingTo files: (output: String, errors: String)?) throws(TesseraError) -> pid_t {
    let own = ["PCSCLITE_CSOCK_NAME=": clientSocket, "TESSERA_CONTROL=": controlSocket]
    let environment = Invocation.environment.filter { !own.keys.contains(where: $0.hasPrefix) } + own.map { $0 + $1 }
    var child: pid_t = 0
    let result = withCStrings(command) { arguments in
      withCStrings(environment) { variables in
        withCStrings(files.map { [$0.output, $0.errors] } ?? []) {
          tessera_start_command(&child, arguments, variables, $0)
        }
      }
    }
    guard result == 0 else { throw .system(SystemError(result), "cannot run \(command.first ?? "")") }
    return child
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
    let listener: Socket = try .listening(at: clientSocket)
    let id = withExtendedLifetime(listener) {
      withCStrings(Self.polkitOptions(of: program)) {
        tessera_start_pcscd(program.forSystem, configuration, $0[0], listener.descriptor, log)
      }
    }
    guard id > 0 else { throw .system(SystemError(), "cannot start \(program)") }
    daemon = id

    let deadline: ContinuousClock.Instant = .now + Self.startLimit
    while server?.slot.isKnownToClients == false {
      if let signal = server?.serve(milliseconds: 100), signal.number != SIGCHLD { return signal.number }
      if Self.exitStatus(of: id) != nil { daemon = nil }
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

  private mutating func stop() {
    server = nil
    if let daemon {
      kill(daemon, SIGTERM)
      let deadline: ContinuousClock.Instant = .now + Self.stopLimit
      while Self.exitStatus(of: daemon) == nil {
        if .now > deadline { kill(daemon, SIGKILL) }
        // It is stopping already, and a signal that waited would look like a hang.
        if isCatchingSignals { _ = Signals.next() }
        usleep(1000)
      }
    }
  }

  /// Nil while it runs.
  static func exitStatus(of child: pid_t) -> Int32? {
    var status: Int32 = 0
    guard waitpid(child, &status, WNOHANG) != 0 else { return nil }
    return status & 0x7F == 0 ? status >> 8 : 128 + status & 0x7F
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
