import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds a reader of numbered records whose test of the number is off by one, or takes it as signed.
extension DataCheck {
  private static let recordNumbers: ClosedRange<UInt8> = 0...16
  private static let shortestRecord: Int = 4

  /// The reader refuses large numbers, but takes all those that are negative as a byte. If the top bit were a flag, the
  /// other bits would still be tested, or else make no difference.
  func checkSignedNumbers(of reader: Sample) throws(TesseraError) {
    for position in reader.argumentPositions.prefix(Self.longestSelector + 2)
    where Self.recordNumbers.contains(reader.command[position]) && bench.wants(.staleReply, in: reader.action) {
      func replies(to numbers: ClosedRange<Int8>) throws(TesseraError) -> [[UInt8]?] {
        try numbers.map { number throws(TesseraError) in
          let command = reader.command.overwritten(at: position, with: [UInt8(bitPattern: number)])
          return try sample(command, after: reader.history)?.reply
        }
      }
      guard try !replies(to: -2 ... -1).contains(nil), try Set(replies(to: .max / 2 ... .max)) == [nil] else {
        continue
      }
      let negative = Set(try replies(to: .min / 2 ... -1))
      guard !negative.contains(nil), negative.count > 1 else { continue }
      let last = Action.send(reader.command.overwritten(at: position, with: [.max]))
      let history = try bench.shrunk(reader.history) { history throws(TesseraError) in
        try bench.succeeds(history + [last])
      }
      return try reportIfItFails(
        .staleReply, in: last, "takes a number from 80 on as negative, and so gives records that it should refuse",
        bench.steps(history + [last], expecting: Bench.anyRefusal))
    }
  }

  /// The reader refuses the records that are yet to come, but for one: as they are added, that is always blank.
  func checkRecordNumbers(of reader: Sample) throws(TesseraError) {
    guard reader.reply.count >= Self.shortestRecord else { return }
    for position in reader.argumentPositions.prefix(Self.longestSelector + 2)
    where Self.recordNumbers.contains(reader.command[position]) && bench.wants(.staleReply, in: reader.action) {
      let commands = Self.recordNumbers.map { reader.command.overwritten(at: position, with: [$0]) }
      func records(after path: [Action]) throws(TesseraError) -> (written: Int, blank: [Sample]) {
        let all = try commands.map { command throws(TesseraError) in try sample(command, after: path) }
          .compactMap(\.self).filter { $0.reply.count == reader.reply.count }
        let blank = all.filter { record in record.reply.allSatisfy { $0 == 0 } }
        return (all.count - blank.count, blank)
      }
      guard try (2..<commands.count).contains(records(after: reader.history).written) else { continue }
      for writer in scripted where writer.hasWritten && !bench.isSpent {
        let after = try records(after: writer.path)
        guard after.blank.count == 1, let blank = after.blank.first else { continue }
        let before = try records(after: writer.history)
        guard before.blank.count == 1, before.written + 1 == after.written else { continue }
        let history = try bench.shrunk(writer.path) { history throws(TesseraError) in
          let found = try records(after: history)
          return found.written == after.written && found.blank.map(\.command) == [blank.command]
        }
        return try reportIfItFails(
          .staleReply, in: blank.action, "gives a record that was never written, although it refuses the others",
          bench.steps(history + [blank.action], expecting: Bench.anyRefusal))
      }
    }
  }
}
