import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Leaves a marker in an applet's buffers, and sees where it comes out.
extension DataCheck {
  /// How many bytes of a marker show that it has come through.
  private static let traceLength: Int = 3
  private static let longMarker: Int = 48
  private static let soilerLimit: Int = 8

  /// Commands with a marker for their data, which may leave that in a buffer. Each instruction has a long one too.
  var soilers: [[UInt8]] {
    let takers = models.filter { !$0.data.isEmpty && !ClassByte($0.command[0]).isChained }
    let firsts = takers.map(\.instruction).distinct.prefix(Self.soilerLimit).compactMap { instruction in
      takers.first { $0.instruction == instruction }
    }
    return firsts.flatMap { model in
      [model.data.count, Self.longMarker].map { model.command.with(data: Self.marker($0)) }
    }
  }

  /// A plugin's memory cannot be followed, so a marker is sent first. It must not come through a command that was
  /// refused, nor through two instructions: neither is a way to store something.
  func checkMarkers(in sample: Sample) throws(TesseraError) {
    let marker = Self.marker(Self.longMarker)
    let traces = marker.indices.dropLast(Self.traceLength - 1).map { marker[$0..<$0 + Self.traceLength] }
    func traced(_ soiler: [UInt8], after history: [Action]) throws(TesseraError) -> (Sample, wasRefused: Bool)? {
      let outcomes = try bench.trial(history + [.send(soiler), sample.action]).suffix(2)
      guard let first = outcomes.first, first.isWhole,
        let seen = outcomes.last.flatMap({ Sample($0, after: history + [.send(soiler)]) }),
        ([seen.reply] + seen.writtenRuns).contains(where: { bytes in traces.contains(where: bytes.contains) }),
        !first.storedWrites.contains(where: { write in traces.contains(where: write.bytes.contains) })
      else { return nil }
      return (seen, !first.isAccepted)
    }
    guard !sample.reply.isEmpty || sample.hasWritten, sample.instruction != .getResponse,
      bench.wants(.staleReply, in: sample.action), bench.wants(.shortInput, in: sample.action),
      !traces.contains(where: sample.reply.contains)
    else { return }
    var carriers: Set<UInt8> = []
    for soiler in soilers {
      guard let (_, wasRefused) = try traced(soiler, after: sample.history) else { continue }
      carriers.insert(soiler[1])
      guard wasRefused || carriers.count > 1 else { continue }
      let history = try bench.shrunk(sample.history) { history throws(TesseraError) in
        try traced(soiler, after: history) != nil
      }
      guard let (seen, _) = try traced(soiler, after: history) else { return }
      guard traces.contains(where: seen.reply.contains) else {
        return try reportIfItFails(
          .shortInput, in: sample.action, "stores bytes that an earlier command has left in its memory",
          try bench.steps(seen.path, expecting: Bench.anyRefusal))
      }
      let other = Action.send(soiler.with(data: Self.marker(soiler.dataField.count, number: 1)))
      return try reportIfItFails(
        .staleReply, in: sample.action, "sends bytes that an earlier command has left in its memory",
        try bench.steps(bench.start + seen.path, expecting: "$first")
          + bench.steps([.restore("")] + history + [other, sample.action], expecting: "$first"))
    }
  }
}
