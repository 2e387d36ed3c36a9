import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds commands that send, store or work on bytes that an earlier command has left in a buffer.
extension DataCheck {
  /// - Parameter model: The command from which it differs only in a length, if there is one.
  func checkLeftovers(in sample: Sample, like model: Sample?) throws(TesseraError) {
    guard bench.isJava else { return try checkMarkers(in: sample) }
    func faults(after history: [Action]) throws(TesseraError) -> (LeftoverFlow, [LeftoverFlow.Use], Sample)? {
      let flow = LeftoverFlow(sample.command)
      let outcome = try bench.observe([sample.action], after: history, with: flow)[0]
      bench.meter.work += flow.work
      guard let seen = Sample(outcome, after: history) else { return nil }
      let needsNoPreparation = try flow.mixed.isEmpty ? false : worksInNewSession(sample)
      let uses = workArrays.faults(in: flow, of: seen, like: model, needsNoPreparation: needsNoPreparation)
      return uses.isEmpty ? nil : (flow, uses, seen)
    }
    guard let (flow, uses, _) = try faults(after: sample.history) else { return }
    // Data that is cut short is the cause, even if the bytes after it are also sent. In a work array, the cause may
    // instead be a lack of padding.
    let isCut = model.map { $0.data != sample.data } ?? false
    let unpadded = uses.first { $0.replyOffset != nil && $0.leftover.array != LeftoverFlow.buffer }
    let use = unpadded ?? uses.first { isCut == ($0.replyOffset == nil) } ?? uses[0]
    if !isCut, use.kind == .stored, use.leftover.array != LeftoverFlow.buffer, flow.mixed.contains(use.leftover) {
      return try checkStoredGap(use, in: sample, at: flow.place(of: use.site))
    }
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
    var soiled: [Action]?
    for start in soiledHistories(of: sample) where kind == .staleReply && !isInBuffer && soiled == nil {
      if try shows(start, needsBytes: true) { soiled = start }
    }
    // Bytes that a command of the usual length sends may be zeros that nothing ever writes, or that are always wiped.
    if kind == .staleReply, !isInBuffer, soiled == nil, model == nil { return }
    let history = try bench.shrunk(soiled ?? sample.history) { history throws(TesseraError) in
      try shows(history, needsBytes: soiled != nil)
    }
    guard let (last, shown, seen) = try faults(after: history) else { return }
    let fields = try isInBuffer ? [] : fields(holding: [use.leftover.array], after: history)
    let array = isInBuffer ? "the APDU buffer" : "a transient array"
    guard kind == .staleReply else {
      let verb = use.kind == .stored ? "stores" : "works on"
      return try reportIfItFails(
        kind, in: sample.action, "reads past the end of its data, and \(verb) what is left in \(array)",
        try bench.steps(seen.path, expecting: Bench.anyRefusal), at: place, fields: fields)
    }
    let offsets = (isInBuffer ? shown : last.uses.filter { $0.leftover.array == use.leftover.array })
      .compactMap(\.replyOffset)
    let usual = try bench.steps(seen.path, expecting: Self.expectation(of: seen, without: offsets, like: model))
    let steps = try comparison(of: seen, at: offsets) ?? usual
    let count = offsets.count == 1 ? "a byte" : "\(offsets.count) bytes"
    try reportIfItFails(
      kind, in: sample.action, "sends \(count) of \(array) that it has not written", steps, at: place,
      fields: fields)
  }

  /// A record that is put together in scratch space must have no gap, in which another command's bytes are stored.
  private func checkStoredGap(_ use: LeftoverFlow.Use, in sample: Sample, at place: SourcePlace?) throws(TesseraError) {
    guard bench.wants(.staleReply, in: sample.action, at: place), try worksInNewSession(sample) else { return }
    func record(after history: [Action]) throws(TesseraError) -> [UInt8]? {
      let flow = LeftoverFlow(sample.command)
      let outcome = try bench.observe([sample.action], after: history, with: flow)[0]
      bench.meter.work += flow.work
      guard outcome.isAccepted, flow.hasMixedData, flow.uses.contains(where: { $0.site == use.site }) else {
        return nil
      }
      return outcome.storedWrites.last { $0.event.writer == place }?.bytes
    }
    for start in soiledHistories(of: sample) where try record(after: start) != nil {
      let history = try bench.shrunk(start) { history throws(TesseraError) in try record(after: history) != nil }
      guard let record = try record(after: history) else { return }
      return try reportIfItFails(
        .staleReply, in: sample.action, "stores bytes of a transient array that an earlier command has left there",
        bench.steps(history + [sample.action, .search(record)], expecting: "0"), at: place,
        fields: fields(holding: [use.leftover.array], after: history))
    }
  }

  /// A command that needs another to prepare for it is meant to find that one's bytes.
  private func worksInNewSession(_ sample: Sample) throws(TesseraError) -> Bool {
    for start in [sample.history + [.reset], Array(sample.history.dropLast(sample.session.count))]
    where try bench.succeeds(start + sample.approach + [sample.action]) { return true }
    return false
  }

  /// Steps that show those bytes of the reply to change with a command that stores nothing. They pass whatever the
  /// mended applet sends there.
  private func comparison(of sample: Sample, at offsets: [Int]) throws(TesseraError) -> [Script.Step]? {
    for history in soiledHistories(of: sample).dropFirst() where try bench.trial(history).last?.hasWritten == false {
      guard let other = try self.sample(sample.command, after: history), other.reply.count == sample.reply.count,
        other.reply != sample.reply,
        other.reply.indices.allSatisfy({ other.reply[$0] == sample.reply[$0] || offsets.contains($0) })
      else { continue }
      return try bench.steps(sample.history + [.snapshot(""), sample.action], expecting: "$first")
        + bench.steps([.restore("")] + other.path.suffix(2), expecting: "$first")
    }
    return nil
  }

  /// Its own history, and then that with one more command that may leave something in a buffer.
  private func soiledHistories(of sample: Sample) -> [[Action]] {
    [sample.history] + (soilers + models.map(\.command)).map { sample.history + [.send($0)] }
  }

  /// What a mended applet may answer: a refusal, a shorter reply, or one with padding in place of those bytes.
  static func expectation(of sample: Sample, without offsets: [Int], like model: Sample?) -> String {
    let (reply, stale) = (sample.reply, Set(offsets))
    let lengths = [reply.count - stale.count, model?.reply.count ?? reply.count].filter { $0 != reply.count && $0 >= 0 }
    // What follows those bytes may be a signature over them, whose length varies.
    let start = Array(reply.prefix((offsets.max() ?? -1) + 1))
    let padded = [0x00, 0xFF].map { padding in start.indices.map { stale.contains($0) ? padding : start[$0] } }
    func anyBytes(_ count: Int) -> String { String(repeating: "??", count: count) }
    let replies =
      lengths.distinct.map(anyBytes)
      + padded.filter { $0 != start }.map { $0.hex + (reply.count > start.count ? " *" : "") }
    return ([Bench.anyRefusal] + replies.map { $0.isEmpty ? "9000" : "\($0) 9000" }).joined(separator: " | ")
  }
}
