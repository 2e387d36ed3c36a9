import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds commands that send, store or work on bytes that an earlier command has left in a buffer.
extension DataCheck {
  /// How many bytes of a marker show that it has come through.
  private static let traceLength: Int = 3
  private static let longMarker: Int = 48
  private static let soilerLimit: Int = 8

  /// - Parameter model: The command from which it differs only in a length, if there is one.
  func checkLeftovers(in sample: Sample, like model: Sample?) throws(TesseraError) {
    guard bench.isJava else { return try checkMarkers(in: sample) }
    func faults(after history: [Action]) throws(TesseraError) -> (LeftoverFlow, [LeftoverFlow.Use], Sample)? {
      let flow = LeftoverFlow(sample.command)
      let outcome = try bench.observe([sample.action], after: history, with: flow)[0]
      bench.meter.work += flow.work
      guard let seen = Sample(outcome, after: history) else { return nil }
      let uses = workArrays.faults(in: flow, of: seen, like: model)
      return uses.isEmpty ? nil : (flow, uses, seen)
    }
    guard let (flow, uses, _) = try faults(after: sample.history) else { return }
    // Data that is cut short is the cause, even if the bytes after it are also sent.
    let isCut = model.map { $0.data != sample.data } ?? false
    let use = uses.first { isCut == ($0.replyOffset == nil) } ?? uses[0]
    let kind: Finding.Kind = use.replyOffset == nil ? .shortInput : .staleReply
    let place = flow.place(of: use.site)
    guard bench.wants(kind, in: sample.action, at: place), bench.wants(kind, in: sample.action) else { return }

    let isInBuffer = use.leftover.array == LeftoverFlow.buffer
    func shows(_ history: [Action], needsBytes: Bool) throws(TesseraError) -> Bool {
      guard let (_, uses, seen) = try faults(after: history), uses.contains(where: { $0.site == use.site }) else {
        return false
      }
      return !needsBytes || uses.compactMap(\.replyOffset).contains { seen.reply.dropFirst($0).first ?? 0 != 0 }
    }
    // Zeros in a reply do not show that they are left over.
    let starts = [sample.history] + soilers.map { sample.history + [.send($0)] }
    var soiled: [Action]?
    for start in starts where kind == .staleReply && !isInBuffer && soiled == nil {
      if try shows(start, needsBytes: true) { soiled = start }
    }
    let history = try bench.shrunk(soiled ?? sample.history) { history throws(TesseraError) in
      try shows(history, needsBytes: soiled != nil)
    }
    guard let (_, shown, seen) = try faults(after: history) else { return }
    let fields = try isInBuffer ? [] : fields(holding: [use.leftover.array], after: history)
    let array = isInBuffer ? "the APDU buffer" : "a transient array"
    guard kind == .staleReply else {
      let verb = use.kind == .stored ? "stores" : "works on"
      return bench.report(
        kind, in: sample.action, "reads past the end of its data, and \(verb) what is left in \(array)",
        try bench.steps(seen.path, expecting: Bench.anyRefusal), at: place, fields: fields)
    }
    let offsets = shown.compactMap(\.replyOffset)
    let count = offsets.count == 1 ? "a byte" : "\(offsets.count) bytes"
    bench.report(
      kind, in: sample.action, "sends \(count) of \(array) that it has not written",
      try bench.steps(seen.path, expecting: Self.expectation(of: seen, without: offsets, like: model)), at: place,
      fields: fields)
  }

  /// What a mended applet may answer: a refusal, a shorter reply, or one with padding in place of those bytes.
  static func expectation(of sample: Sample, without offsets: [Int], like model: Sample?) -> String {
    let (reply, stale) = (sample.reply, Set(offsets))
    let lengths = [reply.count - stale.count, model?.reply.count ?? reply.count].filter { $0 != reply.count && $0 >= 0 }
    let padded = [0x00, 0xFF].map { padding in reply.indices.map { stale.contains($0) ? padding : reply[$0] } }
    let replies = lengths.distinct.map { String(repeating: "??", count: $0) } + padded.filter { $0 != reply }.map(\.hex)
    return ([Bench.anyRefusal] + replies.map { $0.isEmpty ? "9000" : "\($0) 9000" }).joined(separator: " | ")
  }

  /// Commands with a marker for their data, which may leave that in a buffer. Each instruction has a long one too.
  private var soilers: [[UInt8]] {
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
  private func checkMarkers(in sample: Sample) throws(TesseraError) {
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
        return bench.report(
          .shortInput, in: sample.action, "stores bytes that an earlier command has left in its memory",
          try bench.steps(seen.path, expecting: Bench.anyRefusal))
      }
      let other = Action.send(soiler.with(data: Self.marker(soiler.dataField.count, number: 1)))
      return bench.report(
        .staleReply, in: sample.action, "sends bytes that an earlier command has left in its memory",
        try bench.steps(bench.start + seen.path, expecting: "$first")
          + bench.steps([.restore("")] + history + [other, sample.action], expecting: "$first"))
    }
  }
}
