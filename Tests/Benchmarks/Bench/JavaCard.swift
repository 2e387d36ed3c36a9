import FoundationEssentials
import Glibc
import Tessera

/// One of the probe applets, with a command and its reply.
private struct Probe {
  let cap: String
  let className: String
  let aid: AID
  let command: [UInt8]
  let reply: [UInt8]

  static let echo: Probe = Probe(
    cap: "echo-jc305u3", className: "echo.Echo", aid: "F00000000101", command: Echo.command, reply: Echo.payload)

  /// The largest number of 32 bytes, squared.
  static let multiply: Probe = Probe(
    cap: "multiply", className: "multiply.Multiply", aid: "F00000003101",
    command: [0x80, 1, 0, 0, 64] + repeatElement(0xFF, count: 64) + [0],
    reply: Array(repeatElement(0xFF, count: 31)) + [0xFE] + repeatElement(0, count: 31) + [1])

  /// A public applet, of which there are only classes. It is asked for its discovery object.
  static let piv: Probe = Probe(
    cap: "", className: "net.cooperi.pivapplet.PivApplet", aid: "A000000308000010000100",
    command: [0x00, 0xCB, 0x3F, 0xFF, 3, 0x5C, 1, 0x7E, 0],
    reply: [0x7E, 18, 0x4F, 11, 0xA0, 0, 0, 3, 8, 0, 0, 0x10, 0, 1, 0, 0x5F, 0x2F, 2, 0x40, 0])

  var path: String { "\(testData ?? "")/javacard/caps/\(cap).cap" }

  func card(_ plugin: Plugin) throws -> SecureElement {
    let card = SecureElement(seed: 1)
    try card.install(plugin)
    try check(card.transmit(.select(aid)) == .success && isSame(card.transmit(command).data, reply))
    return card
  }

  func sending() throws -> Work {
    let card = try card(Plugin(path: path))
    return { count in
      for _ in 0..<count { try check(isSame(card.transmit(command).data, reply)) }
    }
  }

  /// The words that run it on jCardSim, or on other jars with those names.
  func peerWords(_ options: [String] = [], jars: String = jCardSim ?? "") -> [String] {
    ["/usr/bin/env", "java"] + options
      + [
        "-cp", "\(jars):\(folder)/peer:\(pivClasses ?? "")", "Peer", className, "\(aid)", command.hex,
        reply.hex + "9000",
      ]
  }
}

private let ownJars: String = "\(folder)/tessera.jar:\(folder)/tessera-jcardsim.jar"
private let pivClasses: String? = ProcessInfo.processInfo.environment["PIVAPPLET"]
private let jCardSim: String? = ProcessInfo.processInfo.environment["JCARDSIM"]
private let testData: String? = ProcessInfo.processInfo.environment["TESSERA_TEST_DATA"]

/// A running `Peer.java` or `peer.c`, which works when it is asked to. It ends when this is released.
private final class Peer {
  private let stream: UnsafeMutablePointer<FILE>
  private var process: pid_t = 0

  init(_ words: [String]) throws {
    var ends: [Int32] = [0, 0]
    try check(socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0)
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    for target in [STDIN_FILENO, STDOUT_FILENO] { posix_spawn_file_actions_adddup2(&actions, ends[1], target) }
    let arguments = words.map { strdup($0) }
    defer { for argument in arguments { free(argument) } }
    stream = fdopen(ends[0], "r")
    try check(posix_spawn(&process, words[0], &actions, nil, arguments + [nil], environ) == 0)
    close(ends[1])
    try awaitDone()
  }

  deinit {
    fclose(stream)
    waitpid(process, nil, 0)
  }

  /// Its work, after three seconds of the same for its compiler.
  func warm(_ verb: String) throws -> Work {
    func run(_ count: Int) throws {
      let line = "\(verb) \(count)\n"
      try check(write(fileno(stream), line, line.utf8.count) > 0)
      try awaitDone()
    }
    let end = ContinuousClock.now + .seconds(3)
    while .now < end { try run(200) }
    return run
  }

  /// jCardSim prints lines of its own too.
  private func awaitDone() throws {
    var line = [CChar](repeating: 0, count: 256)
    repeat { try check(fgets(&line, Int32(line.count), stream) != nil) } while strcmp(line, "done\n") != 0
  }
}

/// CAP files on Tessera, each over its classes on jCardSim.
func javaCardFigures() -> [Figure] {
  guard jCardSim != nil, testData != nil else {
    print("The Java Card figures are skipped: they need JCARDSIM and TESSERA_TEST_DATA")
    return []
  }
  return [
    .ratio("cap_echo", atMost: 1.5) { (try Probe.echo.sending(), over: try Peer(Probe.echo.peerWords()).warm("send")) },
    .ratio("cap_new_card", atMost: 0.1) {
      let plugin = try Plugin(path: Probe.echo.path)
      let work: Work = { count in
        for _ in 0..<count { _ = try Probe.echo.card(plugin) }
      }
      return (work, over: try Peer(Probe.echo.peerWords()).warm("make"))
    },
    .ratio("cap_cold_start", atMost: 0.2) {
      let probe = Probe.echo
      let words = [
        ".build/release/tessera", "apdu", "--load", probe.path, CommandAPDU.select(probe.aid).bytes.hex,
        probe.command.hex,
      ]
      // The peer works until its input ends.
      try check(dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0)
      return (
        { count in try check(run(words, count).count { $0 == probe.reply.hex + "9000" } == count) },
        over: { count in try check(run(probe.peerWords(), count).count { $0 == "done" } == count) }
      )
    },
    .ratio("cap_multiply", atMost: 1) {
      (try Probe.multiply.sending(), over: try Peer(Probe.multiply.peerWords(["-Xint"])).warm("send"))
    },
    .ratio("cap_multiply_jit") {
      (try Probe.multiply.sending(), over: try Peer(Probe.multiply.peerWords()).warm("send"))
    },
  ]
}

/// The jars, through jCardSim's names, which cost a little more than the jar's own.
func javaHostFigures() -> [Figure] {
  let echo = Figure.difference("java_echo_extra_ns", atMost: 300) {
    let words = ["\(folder)/c-peer", "\(folder)/echo.cap"]
    return (try Peer(Probe.echo.peerWords(jars: ownJars)).warm("send"), over: try Peer(words).warm("send"))
  }
  guard jCardSim != nil, pivClasses != nil else {
    print("java_new_card is skipped: it needs JCARDSIM and PIVAPPLET")
    return [echo]
  }
  return [
    echo,
    .ratio("java_new_card", atMost: 1) {
      (try Peer(Probe.piv.peerWords(jars: ownJars)).warm("make"), over: try Peer(Probe.piv.peerWords()).warm("make"))
    },
  ]
}
