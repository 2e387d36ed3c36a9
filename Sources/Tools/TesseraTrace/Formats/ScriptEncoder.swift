import TesseraISO7816
import TesseraRuntime

/// Turns a card's history into a script that repeats it. `docs/scripts.md` has the format.
///
/// A step expects its status and not its data, so that the script still passes once the applet has been changed.
struct ScriptEncoder: Sendable {
  static let title: String = "# Recorded by Tessera."
  /// As many as a script's reader keeps. A later snapshot takes the name of the oldest.
  private static let snapshotLimit: Int = 1000
  /// The class that a script's reader answers itself.
  private static let readersClass: UInt8 = 0xFF
  /// With a header, and both lengths in their extended form.
  private static let longestCommand: Int = 4 + 3 + Int(UInt16.max) + 2

  /// The first reason why the script does not repeat all of the history, as a clause.
  private(set) var gap: String?
  private var hasTitle: Bool = false
  private var hasSteps: Bool = false
  private var hasEnded: Bool = false
  private var isCutWaiting: Bool = false
  private var interface: CardInterface = .contact
  /// It is written once its response has come.
  private var command: (bytes: [UInt8], interface: CardInterface)?
  private var snapshotNames: [UInt64: Int] = [:]
  private var snapshotCount: Int = 0

  /// Whole lines, or nothing.
  mutating func text(for entry: CardHistory.Entry) -> String { lines(for: entry).map { $0 + "\n" }.joined() }

  private mutating func lines(for entry: CardHistory.Entry) -> [String] {
    switch entry {
    case .event(let event): return lines(for: event)
    case .missingStart(let reason):
      gap = gap ?? reason
      return []
    case .install(let aliases):
      guard !hasSteps else { return end(because: "something was installed after the first step") }
      return gap == nil ? aliases.sorted { $0.key < $1.key }.map { "install \($0) as \($1)" } : []
    case .hook(let aid, let name, let arguments, let hasFailed):
      let words = arguments.map(Self.word)
      return step((["call", "\(aid)", name] + words + (hasFailed ? ["-> none"] : [])).joined(separator: " "))
    case .field(let aid, let path, let value): return step("set field \(aid) \(path) \(Self.word(for: value))")
    case .advance(let time): return step("advance \(time.wholeMicroseconds) us")
    case .cut(let cut):
      let clearing = exchange(&isCutWaiting, with: cut != nil) ? step("clear faults") : []
      return clearing + (cut.map { step("cut \($0.moment)") } ?? [])
    case .snapshot(let number):
      snapshotNames[number] = snapshotCount
      snapshotCount += 1
      return step("snapshot \((snapshotCount - 1) % Self.snapshotLimit + 1)")
    case .restore(let number):
      guard let position = number.flatMap({ snapshotNames[$0] }), snapshotCount - position <= Self.snapshotLimit else {
        return end(because: "a snapshot was restored that the script does not have")
      }
      return step("restore \(position % Self.snapshotLimit + 1)")
    case .restart: return step("restart")
    case .unrepeatable(let reason): return end(because: reason)
    }
  }

  private mutating func lines(for event: CardEvent) -> [String] {
    switch event {
    case .card(let seed, _, let chip, _) where !hasTitle:
      hasTitle = true
      let chip = chip.map { " The chip was \($0.printable)." } ?? ""
      let start = gap.map { "echo This script lacks its start, since \($0). Replies may differ." } ?? "seed \(seed)"
      return [
        "\(Self.title) It holds any PINs and keys that were sent.", "# Run it with the same loads.\(chip)", start,
      ]
    case .reset(let interface, _): return use(interface) + step("reset")
    case .fieldLost: return step("power off")
    case .command(let interface, let bytes, _):
      command = (bytes, interface)
      return []
    case .response(let response): return finishCommand(with: response)
    case .powerLost:
      isCutWaiting = false
      return finishCommand(with: nil)
    default: return []
    }
  }

  private mutating func finishCommand(with response: ResponseAPDU?) -> [String] {
    guard let (bytes, interface) = command.take() else { return [] }
    guard (1...Self.longestCommand).contains(bytes.count), bytes[0] != Self.readersClass else {
      let name = "a command of \(bytes.count) bytes, \(bytes.prefix(4).hex), that no script can send"
      return response?.status.isError == true
        ? ["# Left out: \(name). It was refused."] : end(because: "it has " + name)
    }
    return use(interface) + step("\(CommandHeader.spaced(bytes)) -> \(Self.expectation(of: response))")
  }

  private static func word(for value: HookValue) -> String { value.description.isEmpty ? "\"\"" : value.description }

  private static func expectation(of response: ResponseAPDU?) -> String {
    guard let response else { return "none" }
    // A native frame's status is its first byte.
    guard !response.isFrame else { return response.data.prefix(1).hex + " *" }
    guard response.status != .unknownFault else { return "*  # It was \(response.status), which is a fault." }
    let hasMore = response.status.sw1 == StatusWord.bytesRemaining(0).sw1
    return (response.data.isEmpty ? "" : "* ") + (hasMore ? [response.status.sw1].hex + "??" : "\(response.status)")
  }

  private mutating func use(_ other: CardInterface) -> [String] {
    exchange(&interface, with: other) == other ? [] : step("\(other)")
  }

  private mutating func step(_ line: String) -> [String] {
    hasSteps = true
    return [line]
  }

  /// What comes later would run on another card than it did, so it is written only for people to read.
  private mutating func end(because reason: String) -> [String] {
    gap = gap ?? reason
    guard !exchange(&hasEnded, with: true) else { return ["# Here \(reason)."] }
    return step("echo This script ends early, since \(reason).") + ["exit"]
  }
}

extension CommandHeader {
  /// A command in hex, as a script has it: the header, Lc, the data and Le.
  package static func spaced(_ bytes: [UInt8]) -> String {
    guard let data = CommandHeader(parsing: bytes.span)?.dataRange else { return bytes.hex }
    return [bytes[..<4], bytes[4..<data.lowerBound], bytes[data], bytes[data.upperBound...]].filter { !$0.isEmpty }
      .map(\.hex).joined(separator: " ")
  }
}
