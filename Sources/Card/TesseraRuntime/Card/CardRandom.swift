import TesseraCrypto
import TesseraISO7816

/// A card's randomness: one stream for each AID, so that one applet's draws do not shift another's.
///
/// A position outlives its instance, so that one installed again under the same AID gets new keys.
package struct CardRandom: Sendable {
  package let seed: UInt64
  /// Rises each time that a saved card is opened, which starts every stream afresh.
  package let epoch: UInt64
  private var positions: [AID: UInt64] = [:]
  private var supplied: [AID: ArraySlice<UInt8>] = [:]

  package init(seed: UInt64, epoch: UInt64 = 0) {
    self.seed = seed
    self.epoch = epoch
  }

  mutating func supply(_ bytes: [UInt8], to aid: AID) { supplied[aid, default: []] += bytes }

  /// The next bytes of an instance's stream. They stay the next until it is advanced.
  func next(_ count: Int, for aid: AID) -> [UInt8] {
    let waiting = supplied[aid]?.prefix(count) ?? []
    var stream = RandomStream(seed: seed, epoch: epoch, name: aid.bytes, position: positions[aid] ?? 0)
    let drawn = stream.next(count - waiting.count)
    return waiting.isEmpty ? drawn : waiting + drawn
  }

  mutating func advance(by count: Int, for aid: AID) {
    let waiting = supplied.removeValue(forKey: aid) ?? []
    if waiting.count > count { supplied[aid] = waiting.dropFirst(count) }
    positions[aid, default: 0] += UInt64(max(0, count - waiting.count))
  }

  func hasDrawn(since earlier: CardRandom) -> Bool { positions != earlier.positions }

  /// The UID of a card that was given none: 04, then six bytes of a stream whose name is too short to be an AID.
  /// Any reader sees it, so it must not lead back to the seed.
  var uid: [UInt8] {
    var stream = RandomStream(seed: seed, name: Array("UID".utf8))
    return [0x04] + stream.next(6)
  }
}
