import TesseraISO7816
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime

/// Finds an applet's instructions, and tries each in some fixed ways.
extension Search {
  private static let classes: [UInt8] = [0x00, 0x80, 0x90, 0x84, 0x0C, 0x10, 0xA0, 0xB0]
  /// READ RECORD, GET DATA and PUT DATA, and the first bytes of the tags that they often have in P1 and P2.
  private static let tagInstructions: [UInt8] = [0xB2, 0xCA, 0xCB, 0xDA, 0xDB]
  private static let tagStarts: [UInt8] = [0x01, 0x5F, 0x7F, 0x9F, 0xDF]
  /// Data for an instruction that no script shows: none, fields within a field, and a CBOR map. No two tags or values
  /// are the same, so a comparison shows which of them the code has looked at.
  private static let firstData: [[UInt8]] = [
    [], [0x71, 0x06, 0x52, 0x01, 0x33, 0x54, 0x01, 0x35], [0xA2, 0x0B, 0x0D, 0x0C, 0x43, 0x36, 0x37, 0x38],
  ]
  /// More than a byte can count.
  private static let repeatCount: Int = 260

  /// The card after its SELECT, and at a few places in the scripts where it has accepted a command.
  private var sampleStarts: [Episode] {
    let later = explorer.leads.filter { $0.isGiven && $0.end.isAccepted && $0.start.canGoOn }.map(\.start)
    let places = (bench.isJava ? [1, 2, 3, 4] : [3]).map { (later.count - 1) * $0 / 4 }.distinct
    return scripts[0] + (later.isEmpty ? [] : places.map { later[$0] })
  }

  func findInstructions() throws(TesseraError) {
    explorer.learnsInstructions = false
    defer { explorer.learnsInstructions = true }
    let starts = sampleStarts
    // The runtime itself answers the pieces of a chain that it joins.
    let joinsChains = bench.instance.module.flags.contains(.joinsChains)
    let classes = (explorer.instructions.headers.dropFirst().map(\.cla) + Self.classes).distinct.filter {
      $0 != Message.chainingBit || !joinsChains
    }
    var fruitful: [UInt8] = []
    for start in starts {
      var answers: [UInt8: Set<StatusWord>] = [:]
      for cla in classes where try discover(in: cla, after: start, data: [], answers: &answers) { fruitful.append(cla) }
    }
    // Some applets know an instruction only at its right length.
    for length in [1, 2, 3, 4, 8, 16] {
      var answers: [UInt8: Set<StatusWord>] = [:]
      for cla in (fruitful + Self.classes).distinct.prefix(max(1, min(fruitful.distinct.count, 2))) {
        let data = explorer.mutator.random.bytes(length)
        try discover(in: cla, after: starts[starts.count - 1], data: data, answers: &answers)
      }
    }
  }

  /// An instruction is known if it gets another status than most of its class. Returns whether any does.
  ///
  /// - Parameter answers: The statuses of each instruction in other classes. An applet that ignores the class gives the
  ///   same in this one, and then has no further instruction.
  @discardableResult
  private func discover(in cla: UInt8, after start: Episode, data: [UInt8], answers: inout [UInt8: Set<StatusWord>])
    throws(TesseraError) -> Bool
  {
    func status(of ins: UInt8) throws(TesseraError) -> StatusWord? {
      guard ClassByte(cla).isProprietary || ins != Instruction.manageChannel.rawValue,
        let end = try explorer.send(Message(cla: cla, ins: ins, data: data), after: start)
      else { return nil }
      return end.effect.status ?? .unknownFault
    }
    // A plugin's commands are slow, so a class is not gone through if it refuses a sample outright.
    let sample = ([0, 2, Instruction.getData.rawValue] + explorer.instructions.headers.map(\.ins)).distinct
    if !bench.isJava, try sample.map(status).allSatisfy({ $0?.refusesClass != false }) {
      return false
    }
    let statuses = try (0...UInt8.max).map(status)
    let counts = Dictionary(statuses.compactMap { $0.map { ($0, 1) } }, uniquingKeysWith: +)
    let usual = counts.max { ($0.value, $0.key.rawValue) < ($1.value, $1.key.rawValue) }?.key
    var hasFound = false
    for case (let ins, let status?) in zip(0...UInt8.max, statuses) where status != usual && !status.refusesHeader {
      let header = InstructionSet.Header(cla: cla, ins: ins)
      let isOwn = answers[ins, default: []].insert(status).inserted
      // Another refusal in another class is likely to be about secure messaging or chaining.
      guard isOwn, !explorer.instructions.knows(ins) || (status.isAcceptance && answers[ins]?.count != 1) else {
        continue
      }
      explorer.instructions.learn(header)
      hasFound = true
    }
    return hasFound || explorer.instructions.headers.dropFirst().contains { $0.cla == cla }
  }

  /// A SELECT that matches no instance comes to the selected one.
  func selectForeignAID() throws(TesseraError) {
    guard let select = Message(Bench.foreignSelection) else { return }
    for start in sampleStarts {
      if let end = try explorer.send(select, after: start) { try explorer.probe.examine(end) }
    }
  }

  /// Sends each command of the scripts, and each instruction that they lack, after each of their steps.
  func crossWithScripts(_ given: [Lead]) throws(TesseraError) {
    let lacking = explorer.instructions.headers.filter { header in !given.contains { $0.message.ins == header.ins } }
    try cross(lacking.flatMap { header in Self.firstData.map { Message(cla: header.cla, ins: header.ins, data: $0) } })
    try cross(given.map(\.message).distinct, borrowsParameters: false)
  }

  /// What has only been refused may need something that a script has made.
  func crossRefusals() throws(TesseraError) {
    let refused = explorer.families.filter { !$0.contains(where: \.end.isAccepted) }
    try cross(refused.flatMap { $0.filter { $0.news >= .edge }.map(\.message).distinct.suffix(4) })
  }

  /// - Parameter borrowsParameters: Whether each is sent with the P1 and P2 of the step before it too, which may name
  ///   what that has made.
  private func cross(_ messages: [Message], borrowsParameters: Bool = true) throws(TesseraError) {
    let starts = explorer.starts.filter { $0.ownLength == 0 }
    let stride = 1 + starts.count * messages.count / (bench.isJava ? 20_000 : 1000)
    for (row, start) in starts.enumerated() {
      let before = borrowsParameters ? start.action?.command.flatMap(Message.init) : nil
      for (column, message) in messages.enumerated() where row == 0 || (row + column) % stride == 0 {
        try explorer.send(message, after: start)
        if let before, before.p1p2 != message.p1p2 {
          try explorer.send(message.with(\.p1p2, before.p1p2), after: start)
        }
      }
    }
  }

  /// Gives each instruction's best command each P1, each P2 and each first byte, which finds what is tested by a mask.
  func sweepInstructions() throws(TesseraError) {
    for lead in bestLeads {
      let message = lead.message
      var variants = message.withEachParameter
      if !message.data.isEmpty {
        variants += (0...UInt8.max).map { message.with(data: message.data.overwritten(at: 0, with: [$0])) }
      }
      if Self.tagInstructions.contains(message.ins), !bench.isJava {
        variants += Self.tagStarts.flatMap { p1 in (0...UInt8.max).map { message.with(\.p1, p1).with(\.p2, $0) } }
      }
      if bench.isJava || bench.instance.module.flags.contains(.extendedLength) {
        let lengths = [256, 4096, bench.isJava ? Int(Int16.max) : Int(UInt16.max)]
        variants += lengths.map { message.with(\.isExtended, true).with(data: message.data.resized(to: $0)) }
      }
      variants += [0, 1, 2, 255].map { message.with(\.ne, $0) }
      variants += Self.classes.map { message.with(\.cla, $0) }
      for variant in variants + message.atItsExtremes {
        try explorer.send(variant, after: lead.start, cue: lead.end.cue)
      }
    }
  }

  /// Repeats each command until logs and tables are full, and then sends each other one.
  func repeatCommands() throws(TesseraError) {
    let leads = bestLeads.filter(\.end.isAccepted)
    for lead in leads {
      for message in lead.end.hasWritten ? lead.message.withSmallAmounts : [lead.message] {
        let end = try explorer.sendWhileAccepted(repeatElement(message, count: Self.repeatCount), after: lead.start)
        for other in leads where end.canGoOn { try explorer.send(other.message, after: end) }
      }
    }
  }

  /// For each instruction, the first command that has got furthest: one that wrote, or else was accepted.
  private var bestLeads: [Lead] {
    explorer.instructions.headers.map(\.ins).distinct.prefix(64).compactMap { ins in
      let family = explorer.families[Int(ins)].filter {
        $0.start.canGoOn && $0.end.effect.status?.refusesHeader != true
      }
      return family.first { $0.end.isAccepted && $0.end.hasWritten } ?? family.first(where: \.end.isAccepted)
        ?? family.last { $0.news >= .edge }

    }
  }
}

extension Message {
  /// The command, and the same with a 1 at either end of its data, since a small amount can be spent more often.
  fileprivate var withSmallAmounts: [Message] {
    guard (1...8).contains(data.count) else { return [self] }
    let one = Array([UInt8]([0, 1]).suffix(data.count))
    return ([self] + [0, data.count - one.count].map { with(data: data.overwritten(at: $0, with: one)) }).distinct
  }

  /// The least and the greatest numbers as its data, signed and unsigned, with each of the first values of P1 and P2.
  fileprivate var atItsExtremes: [Message] {
    guard !data.isEmpty else { return [] }
    let ends: [(UInt8, UInt8)] = [(0x00, 0x00), (0x7F, 0xFF), (0x80, 0x00), (0xFF, 0xFF)]
    return ([self] + withEachParameter.prefix(20)).flatMap { message in
      ends.map { first, rest in message.with(data: [first] + repeatElement(rest, count: data.count - 1)) }
    }
  }
}
