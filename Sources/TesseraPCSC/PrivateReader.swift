internal import CTesseraProcess
import Glibc
import TesseraISO7816
import TesseraPlugins
import TesseraSupport

/// A pcscd of our own with one reader, for one command. Its sockets, configuration and log are in a private folder.
package struct PrivateReader {
  private static let startLimit: Duration = .seconds(20)
  private static let stopLimit: Duration = .seconds(2)

  private let folder: String
  private var server: ReaderServer?
  private var daemon: pid_t?

  /// Runs `command` once the card is present, and returns its exit status as a shell would. Nothing is left behind.
  package static func run(_ command: [String], with slot: CardSlot) throws(TesseraError) -> Int32 {
    let (program, driver): (String, String) = try (findPCSCD(), ReaderConfiguration.driverPath())
    try Signals.startCatching()
    var reader: PrivateReader = PrivateReader(folder: try makeFolder())
    defer { reader.stop() }
    if let signal = try reader.start(program, driver: driver, slot: slot) { return 128 + signal }
    defer { slot.warnOfUnmetFaults() }
    return try reader.supervise(command)
  }

  private var controlSocket: String { folder + "/control" }
  private var clientSocket: String { folder + "/pcscd.comm" }

  /// Returns the signal that interrupted it, if one did.
  private mutating func start(_ program: String, driver: String, slot: CardSlot) throws(TesseraError) -> Int32? {
    let (cardSocket, configuration, log): (String, String, String) = (
      folder + "/card", folder + "/conf", folder + "/log"
    )
    // pcscd's configuration cannot spell every path, so it names the driver through a link in our folder.
    let text: String = try ReaderConfiguration.text(socket: cardSocket, driver: folder + "/driver.so")
    try Path.makeLink(at: folder + "/driver.so", to: driver)
    try Path.makeFolders(configuration)
    try OutputFile(path: configuration + "/tessera", kind: .new).write(Array(text.utf8))
    server = try ReaderServer(slot: slot, listeningAt: cardSocket, controlPath: controlSocket)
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

  /// The first signal is passed on, and the card stays in the reader while the command tidies up. A second kills it.
  private mutating func supervise(_ command: [String]) throws(TesseraError) -> Int32 {
    let own = ["PCSCLITE_CSOCK_NAME=": clientSocket, "TESSERA_CONTROL=": controlSocket]
    let environment = Invocation.environment.filter { !own.keys.contains(where: $0.hasPrefix) } + own.map { $0 + $1 }
    var child: pid_t = 0
    let result = withCStrings(command) { arguments in
      withCStrings(environment) { variables in tessera_start_command(&child, arguments, variables) }
    }
    guard result == 0 else { throw .system(SystemError(result), "cannot run \(command.first ?? "")") }

    Signals.leftovers.withLock { $0.command = child }
    defer { Signals.leftovers.withLock { $0.command = nil } }

    var wasSignalled: Bool = false
    while true {
      guard let signal = server?.serve() else { continue }
      if let status = Self.exitStatus(of: child) { return status }
      guard signal.number != SIGCHLD else { continue }
      if wasSignalled || !signal.isFromTerminal { kill(child, wasSignalled ? SIGKILL : signal.number) }
      wasSignalled = true
    }
  }

  private mutating func stop() {
    server = nil
    if let daemon {
      kill(daemon, SIGTERM)
      let deadline: ContinuousClock.Instant = .now + Self.stopLimit
      while Self.exitStatus(of: daemon) == nil {
        if .now > deadline { kill(daemon, SIGKILL) }
        // It is stopping already, and a signal that waited would look like a hang.
        _ = Signals.next()
        usleep(1000)
      }
    }
    Path.removeFolder(folder)
  }

  /// Nil while it runs.
  private static func exitStatus(of child: pid_t) -> Int32? {
    var status: Int32 = 0
    guard waitpid(child, &status, WNOHANG) != 0 else { return nil }
    return status & 0x7F == 0 ? status >> 8 : 128 + status & 0x7F
  }

  /// In TMPDIR, unless that is too long for a socket's path, has characters that pcscd cannot read, or is in /run, which
  /// pcscd may not see.
  package static func makeFolder() throws(TesseraError) -> String {
    let preferred: String? = Invocation.variable("TMPDIR").flatMap(Path.resolve)
    let parent: String =
      preferred.flatMap { $0.utf8.count <= 70 && !$0.hasPrefix("/run/") && ReaderConfiguration.canSpell($0) ? $0 : nil }
      ?? "/tmp"
    let folder = try Path.makePrivateFolder(in: parent)
    Signals.leftovers.withLock { $0.folder = folder }
    return folder
  }

  /// From 2.0.1, pcsc-lite asks polkit, which turns away clients outside a local login. The private folder already keeps
  /// other users out. Older versions refuse the option.
  private static func polkitOptions(of program: String) -> [String] {
    let option = "--disable-polkit"
    return Tool.output(of: [program, "--help"])?.firstRange(of: option) == nil ? [] : [option]
  }

  private static func findPCSCD() throws(TesseraError) -> String {
    let folders = (Invocation.variable("PATH") ?? "").split(separator: ":") + ["/usr/sbin", "/usr/local/sbin"]
    let named = Invocation.variable("TESSERA_PCSCD")
    let candidates = named.map { [$0] } ?? folders.map { "\($0)/pcscd" }
    guard let program = candidates.first(where: { access($0.forSystem, X_OK) == 0 }) else {
      let place = named.map { " at \($0), which TESSERA_PCSCD names" } ?? ""
      let advice = "On Debian or Ubuntu: sudo apt-get install pcscd"
      throw TesseraError(.unreadableFile, "pcscd was not found\(place). \(advice)")
    }
    return program
  }
}
