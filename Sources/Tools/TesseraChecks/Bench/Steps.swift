import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

// Short ways to make the steps of a check, to run them, and to judge them.

extension ScriptRunner {
  func after(_ actions: [Action]) throws(TesseraError) -> ScriptRunner {
    _ = try run(actions)
    return self
  }

  func run(_ actions: [Action]) throws(TesseraError) -> [Outcome] {
    try actions.map { action throws(TesseraError) in try run(Script.Step(action)) }
  }
}

extension Outcome {
  var status: StatusWord? { reply.response?.status }
  /// Whether the step has run to its end. A key that it leaves behind is a fault, and stops nothing.
  var isWhole: Bool { if case .secretLeft = watchedFault { true } else { failure == nil } }
  var isAccepted: Bool { isWhole && reply.response?.isFrame == false && status?.isAcceptance == true }
  var hasWritten: Bool { instanceEvents.contains(where: \.isWrite) }
}

extension StatusWord {
  /// Success, in ISO's words or in DESFire's.
  var isAcceptance: Bool { sw1 == 0x90 || sw1 == 0x61 || self == 0x9100 || self == 0x91AF }
}

extension Action {
  var isInjection: Bool { if case .inject = self { true } else { false } }

  var onChannel1: Action { command.map { .send([$0[0] | 1] + $0.dropFirst()) } ?? self }
}

extension [UInt8] {
  /// Of a command. A malformed one has none.
  var dataField: [UInt8] { CommandHeader(parsing: span).map { Array(self[$0.dataRange]) } ?? [] }

  /// With `bytes` in place of those from `start` on. It grows if they pass its end.
  func overwritten(at start: Int, with bytes: [UInt8]) -> [UInt8] {
    prefix(start) + bytes + dropFirst(start + bytes.count)
  }

  /// The same command with some of its data overwritten.
  func with(_ bytes: [UInt8], inDataAt start: Int) -> [UInt8] {
    with(data: dataField.overwritten(at: start, with: bytes))
  }

  /// The same command with other data.
  func with(data: [UInt8]) -> [UInt8] {
    guard let header = CommandHeader(parsing: span) else { return self }
    return CommandAPDU(
      cla: self[0], ins: header.ins, p1: header.p1, p2: header.p2, data: Array(data.prefix(Int(UInt16.max))),
      ne: header.ne,
      isExtended: header.isExtended || data.count > 255
    ).bytes
  }
}

extension Array {
  /// Drops ever smaller runs of elements, for as long as `holds` still does. It tries at most 200 lists.
  func shrunk(while holds: ([Element]) throws(TesseraError) -> Bool) throws(TesseraError) -> [Element] {
    var (best, size, budget) = (self, count, 200)
    while size > 0 {
      var end = best.count
      while end > 0, budget > 0 {
        let start = Swift.max(0, end - size)
        let candidate = Array(best[..<start] + best[end...])
        if try holds(candidate) { best = candidate }
        (end, budget) = (start, budget - 1)
      }
      size = Swift.min(size == 1 ? 0 : (size + 1) / 2, best.count)
    }
    return best
  }
}

extension Sequence where Element: Hashable {
  /// Each element once, in order.
  var distinct: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}
