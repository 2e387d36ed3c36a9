import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

extension DataCheck {
  /// A well-formed command that was accepted, with what led to it.
  struct Sample {
    private static let loginInstructions: [Instruction] = [.verify, .initializeUpdate, .externalAuthenticate]

    let history: [Action]
    let command: [UInt8]
    let data: [UInt8]
    let outcome: Outcome
    /// Whether the author has written it so.
    var isScripted: Bool = false

    init?(_ outcome: Outcome, after history: [Action]) {
      guard outcome.isAccepted, let command = outcome.step.action.command, CommandHeader(parsing: command.span) != nil
      else { return nil }
      (self.history, self.command, data, self.outcome) = (history, command, command.dataField, outcome)
    }

    var action: Action { .send(command) }
    var path: [Action] { history + [action] }
    var header: [UInt8] { Array(command.prefix(4)) }
    var instruction: Instruction { Instruction(rawValue: command[1]) }
    var reply: [UInt8] { outcome.replyData }
    /// A commit of nothing does not count.
    var hasWritten: Bool { outcome.instanceEvents.contains { $0.isWrite && $0 != .committed } }
    var isSelection: Bool { action.isSelectionByAID }

    /// The actions of its history from the last SELECT on.
    var session: [Action] { Array(history[(history.lastIndex(where: \.isSelectionByAID) ?? 0)...]) }

    /// What it takes to send it in a new session: the SELECT, and the logins after that.
    var approach: [Action] {
      session.filter { action in
        let instruction = action.instructionByte.map { Instruction(rawValue: $0) }
        return action.isSelectionByAID || Self.loginInstructions.contains { $0 == instruction }
      }
    }

    /// The bytes of each of its writes, joined where one starts at the end of the one before.
    var writtenRuns: [[UInt8]] {
      var runs: [[UInt8]] = []
      var end: StoredBytes.Address?
      for write in outcome.storedWrites {
        if write.start == end { runs[runs.count - 1] += write.bytes } else { runs.append(write.bytes) }
        end = write.start.advanced(by: write.bytes.count)
      }
      return runs
    }

    func stores(_ bytes: some Collection<UInt8>) -> Bool { writtenRuns.contains { $0.contains(bytes) } }

    /// Where it has last stored a value.
    func start(of value: [UInt8]) -> StoredBytes.Address? {
      let bytes = outcome.storedWrites.flatMap { zip($0.places, $0.bytes) }
      return bytes.map(\.1).ranges(of: value).last.map { bytes[$0.lowerBound].0 }
    }

    /// The Java Card line that has written the end of a value.
    func writer(of value: [UInt8]) -> SourcePlace? {
      outcome.storedWrites.last { $0.bytes.contains(value.suffix(Slot.signLength)) }?.event.writer
    }

    /// A command with another Le.
    static func command(_ command: [UInt8], expecting ne: Int) -> [UInt8] {
      guard let header = CommandHeader(parsing: command.span) else { return command }
      return CommandAPDU(
        cla: command[0], ins: header.ins, p1: header.p1, p2: header.p2, data: command.dataField, ne: ne,
        isExtended: header.nc > UInt8.max
      ).bytes
    }

    /// The positions in the command of P1, P2 and the data.
    var argumentPositions: [Int] { [2, 3] + (CommandHeader(parsing: command.span)?.dataRange ?? 0..<0) }
  }

  /// Letters that no applet has of its own, and that pass for text. Markers of different numbers share no letter.
  static func marker(_ count: Int, number: Int = 0) -> [UInt8] {
    let alphabet = Array((number == 0 ? "BCDFGHJKLMNPQRSTVWXZ" : "bcdfghjklmnpqrstvwxz").utf8)
    return (0..<count).map { alphabet[($0 * (7 + $0 / alphabet.count * 2) + $0 / alphabet.count) % alphabet.count] }
  }
}

extension Action {
  fileprivate var isSelectionByAID: Bool {
    command.flatMap { CommandHeader(parsing: $0.span) }?.isAppletSelection == true
  }
}
