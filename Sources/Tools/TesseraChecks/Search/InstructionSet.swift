import TesseraISO7816

/// The instructions that an applet knows, and how it has answered each.
struct InstructionSet {
  struct Header: Hashable {
    let cla: UInt8
    let ins: UInt8
  }

  private struct Answers {
    var statuses: Set<StatusWord> = []
    var hasWritten: Bool = false
  }

  /// In the order in which they were found.
  private(set) var headers: [Header] = []
  private var isKnown: [Bool] = Array(repeating: false, count: 256)
  private var answers: [Header: Answers] = [:]

  func knows(_ instruction: UInt8) -> Bool { isKnown[Int(instruction)] }

  mutating func learn(_ header: Header) {
    if !headers.contains(header) { headers.append(header) }
    isKnown[Int(header.ins)] = true
  }

  /// Returns whether it is the first such answer.
  mutating func note(_ status: StatusWord, to header: Header, hasWritten: Bool) -> Bool {
    if hasWritten { answers[header, default: Answers()].hasWritten = true }
    return answers[header, default: Answers()].statuses.insert(status.withoutLength).inserted
  }

  var summary: [Reach.Instruction] {
    headers.sorted { ($0.cla, $0.ins) < ($1.cla, $1.ins) }.map { header in
      let own = answers[header] ?? Answers()
      return Reach.Instruction(
        header: [header.cla, header.ins].hex, statuses: own.statuses.map(\.description).sorted(),
        hasSucceeded: own.statuses.contains(where: \.isAcceptance), hasWritten: own.hasWritten)
    }
  }
}

extension StatusWord {
  /// Whether it says only that the class is wrong.
  var refusesClass: Bool {
    self == .classNotSupported || self == .channelNotSupported || self == .secureMessagingNotSupported
      || self == .chainingNotSupported
  }

  /// Whether it says that there is no such command.
  var refusesHeader: Bool { refusesClass || self == .instructionNotSupported }

  var hasMoreData: Bool { sw1 == Self.bytesRemaining(0).sw1 }

  /// With 00 in place of a number of bytes.
  var withoutLength: StatusWord { hasMoreData || sw1 == Self.wrongLe(0).sw1 ? StatusWord(sw1: sw1, sw2: 0) : self }
}
