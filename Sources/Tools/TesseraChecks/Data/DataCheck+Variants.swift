import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Sends each model with other lengths and offsets, and looks for leftovers and secrets in what it does.
extension DataCheck {
  /// Data of up to this length may be an offset or the name of an object.
  static let longestSelector: Int = 5
  /// How many of the shortened forms of a command's data are tried, from each end.
  private static let cutsAtEachEnd: Int = 24
  private static let edgeValues: [UInt8] = [0x00, 0x01, 0x7F, 0x80, 0xFF]

  func checkVariants() throws(TesseraError) {
    for suspect in bench.isJava ? workArrays.suspects : models where !bench.isSpent {
      try checkLeftovers(in: suspect, like: nil)
    }
    for model in models where !bench.isSpent {
      for command in Self.resized(model) where !bench.isSpent {
        guard let variant = try sample(command, after: model.history) else { continue }
        try checkLeftovers(in: variant, like: model)
        try checkSecrets(in: variant, like: model)
      }
      try checkIdleResponse(after: model)
      try checkRequiredFields(of: model)
      try checkNames(in: model)
    }
    var swept: Set<[UInt8]> = []
    for model in models.reversed().sorted(by: { $0.isScripted && !$1.isScripted }) where !bench.isSpent {
      guard !model.reply.isEmpty, model.instruction != .getResponse else { continue }
      let isFirstReader = !model.hasWritten && swept.insert(Array(model.header.prefix(2))).inserted
      try sweep(model, isWhole: isFirstReader)
      guard isFirstReader else { continue }
      try checkRecordNumbers(of: model)
      try checkSignedNumbers(of: model)
    }
  }

  /// With another Le, with its data cut short, and with an inner length that passes the end of the data.
  private static func resized(_ model: Sample) -> [[UInt8]] {
    let (command, data) = (model.command, model.data)
    let lengths =
      model.reply.isEmpty ? [] : [model.reply.count + 1, model.reply.count + 4, 16, 64, 256].filter { $0 <= 256 }
    let cuts = (data.indices.reversed().prefix(cutsAtEachEnd) + data.indices.prefix(cutsAtEachEnd)).map {
      Array(data[..<$0])
    }
    // An amount that is cut to zero would be refused for that.
    let nonzero = cuts.filter { $0.last == 0 }.prefix(4).map { $0.overwritten(at: $0.count - 1, with: [1]) }
    let overstated = InputField.all(in: data).compactMap { $0.overstated(in: data) }
    return
      (lengths.map { Sample.command(command, expecting: $0) } + (cuts + nonzero + overstated).map(command.with(data:)))
      .distinct
      .filter { $0 != command }
  }

  /// Gives each byte that may choose what is read each value, or only those at the edges.
  private func sweep(_ model: Sample, isWhole: Bool) throws(TesseraError) {
    let open = try sample(Sample.command(model.command, expecting: 256), after: model.history) ?? model
    for position in open.argumentPositions.prefix(model.data.count <= Self.longestSelector ? .max : 2) {
      let own = open.command[position]
      var (shapes, firstBytes): (Set<Int>, [(byte: UInt8, sample: Sample)]) = ([open.reply.count], [])
      for value in isWhole ? Array(0...UInt8.max) : Self.edgeValues + [own &- 1, own &+ 1] where !bench.isSpent {
        let command = open.command.overwritten(at: position, with: [value])
        guard let variant = try sample(command, after: model.history), let first = variant.reply.first else { continue }
        firstBytes.append((first, variant))
        let isNewShape = shapes.count < Self.cutsAtEachEnd && shapes.insert(variant.reply.count).inserted
        if isNewShape { try checkLeftovers(in: variant, like: nil) }
        if variant.reply != open.reply { try checkSecrets(in: variant, like: model) }
      }
      try checkSecrets(inPieces: firstBytes, like: model)
      if isWhole { try checkEnd(of: firstBytes.map(\.sample), at: position) }
    }
  }

  /// If the offsets that a read accepts are just those of its first reply, the last of them has one byte left to give.
  private func checkEnd(of reads: [Sample], at position: Int) throws(TesseraError) {
    guard let whole = reads.first?.reply, let last = reads.last, whole.count <= Int8.max,
      Set(whole).count >= Slot.signLength, reads.map({ Int($0.command[position]) }) == Array(whole.indices),
      reads.enumerated().allSatisfy({ $1.reply.starts(with: whole[$0...]) }),
      // A ring goes on with its start.
      case let extra = last.reply.dropFirst(), !whole.starts(with: extra), bench.wants(.staleReply, in: last.action)
    else { return }
    try reportIfItFails(
      .staleReply, in: last.action, "reads past the end of a value when it is given an offset",
      try bench.steps(
        last.path, expecting: "\(Bench.anyRefusal) | \(whole.suffix(1).hex) 9000 | \(whole.suffix(1).hex) 6282"),
      fields: [])
  }

  /// Once a reply is complete, GET RESPONSE has nothing to give.
  private func checkIdleResponse(after model: Sample) throws(TesseraError) {
    let command = CommandAPDU(cla: 0, ins: .getResponse, p1: 0, p2: 0, data: [], ne: 256, isExtended: false).bytes
    func isPending(_ outcome: Outcome) -> Bool { outcome.status.map { $0.isAcceptance && $0 != .success } == true }
    func fetches(_ history: [Action]) throws(TesseraError) -> Bool {
      let outcomes = try bench.trial(history + [.send(command)])
      let isDrained = zip(outcomes.dropLast(), outcomes.dropFirst()).allSatisfy {
        !isPending($0) || $1.step.action.instructionByte == Instruction.getResponse.rawValue
      }
      return isDrained && outcomes.dropLast().last?.status == .success && outcomes.last?.isAccepted == true
        && outcomes.last?.reply.response?.data.contains { $0 != 0 } == true
    }
    guard bench.wants(.staleReply, in: .send(command)), try fetches(model.path) else { return }
    // Some protocols fetch each reply so.
    for sample in scripted where sample.instruction == .getResponse {
      if try bench.trial(sample.history).last?.status == .success { return }
    }
    let path = try bench.shrunk(model.path, while: fetches) + [.send(command)]
    try reportIfItFails(
      .staleReply, in: .send(command), "sends what an earlier command has left, when no reply is waiting",
      try bench.steps(path, expecting: "\(Bench.anyRefusal) | 9000"), fields: [])
  }
}
