import TesseraISO7816
import TesseraReaders

/// Runs the author's script with one step changed, since a fault often shows only in what reads the data later.
extension Search {
  /// How many steps follow the changed one.
  private static let followingSteps: Int = 24
  private static let pieceCount: Int = 12
  /// A step that takes this value of P1 or P2 too has no last slot within reach.
  private static let slotLimit: UInt8 = 33

  /// - Parameter lead: A step of a script.
  func disturb(_ lead: Lead) throws(TesseraError) {
    let message = lead.message
    guard !message.data.isEmpty, message.ins != Instruction.select.rawValue, lead.start.canGoOn else { return }
    let accepted = try acceptedSizes(of: message, after: lead.start)
    if let shortest = accepted.first, let longest = accepted.last { try replace(lead, with: shortest, and: longest) }
    for part in [\Message.p1, \.p2] { try resizeInLastSlot(lead, numberedBy: part) }
  }

  /// The shortest comes first.
  @discardableResult
  private func acceptedSizes(of message: Message, after start: Episode) throws(TesseraError) -> [Message] {
    try accepted(Mutator.lengths.map { message.with(data: message.data.resized(to: $0)) }, after: start)
  }

  private func accepted(_ messages: [Message], after start: Episode) throws(TesseraError) -> [Message] {
    var accepted: [Message] = []
    for message in messages where try explorer.send(message, after: start)?.isAccepted == true {
      accepted.append(message)
    }
    return accepted
  }

  /// If a step takes only a few values of P1 or P2, they may number slots. In any slot but the last, data that is too
  /// long only spills into the next. So this resizes the step in the last one, and the later steps that name its slot.
  private func resizeInLastSlot(_ lead: Lead, numberedBy part: WritableKeyPath<Message, UInt8>) throws(TesseraError) {
    let slot = lead.message[keyPath: part]
    guard slot < Self.slotLimit else { return }
    let higher = try accepted((slot + 1...Self.slotLimit).map { lead.message.with(part, $0) }, after: lead.start)
    guard let last = higher.last?[keyPath: part], last < Self.slotLimit else { return }
    var end = lead.start
    for message in [lead.message] + lead.end.cue.prefix(Self.followingSteps).compactMap(\.message) {
      let isMoved = message.cla == lead.message.cla && message[keyPath: part] == slot
      let moved = isMoved ? message.with(part, last) : message
      if isMoved, !message.data.isEmpty { try acceptedSizes(of: moved, after: end) }
      guard let next = try explorer.send(moved, after: end), next.canGoOn else { return }
      end = next
    }
  }

  /// Goes on with the script after the shortest form of a step, the longest, and runs of the longest.
  private func replace(_ lead: Lead, with shortest: Message, and longest: Message) throws(TesseraError) {
    let plain = [0, UInt8(ascii: "A"), .max].map { longest.with(data: [$0].resized(to: longest.data.count)) }
    for message in ([shortest, longest] + plain).distinct where message != lead.message {
      guard let end = try explorer.send(message, after: lead.start, cue: lead.end.cue), end.isAccepted else { continue }
      try explorer.goOn(after: end, steps: Self.followingSteps)
    }
    // Pieces that follow each other fill whatever they go to: numbered in P1 or P2, at offsets, or just repeated.
    for step in [256, 1, longest.data.count, 0].distinct {
      guard let first = try explorer.send(longest, after: lead.start, cue: lead.end.cue) else { return }
      let pieces = (1..<Self.pieceCount).map { longest.with(\.p1p2, longest.p1p2 + $0 * step) }
      let end = try explorer.sendWhileAccepted(pieces, after: first)
      guard end !== first else { continue }
      // The script's own further pieces would undo these.
      try explorer.goOn(after: end, steps: Self.followingSteps) { $0.ins == longest.ins ? nil : $0 }
    }
  }
}
