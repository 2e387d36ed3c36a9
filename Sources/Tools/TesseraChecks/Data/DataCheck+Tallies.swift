import TesseraISO7816
import TesseraRuntime
import TesseraScripts

/// Finds the stored numbers that a command adds to, and their widths.
extension DataCheck {
  /// How many of the bytes that a command changes are tried as the low byte of a number.
  private static let changeLimit: Int = 128
  private static let widest: Int = 4

  func tallies(of sample: Sample) throws(TesseraError) -> [Tally] {
    guard let base = try effect(of: [sample.command], after: sample.history) else { return [] }
    func tally(_ number: StoredNumber) -> Tally? {
      guard let old = number.value(in: base.before), let new = number.value(in: base.after), old != new
      else { return nil }
      return Tally(number: number, sample: sample, value: old, step: number.signed(new - old))
    }
    var found: [Tally] = []
    for write in sample.outcome.storedWrites where write.isOneNumber {
      guard let whole = tally(StoredNumber(start: write.start, width: write.bytes.count)) else { continue }
      // A field of one byte takes two, and what the first of them holds makes no difference.
      let changed = try result(of: whole, from: whole.value ^ (whole.number.half / 2))
      let isByte = write.bytes.count == 2 && changed == whole.number.value(in: base.after)
      guard let best = isByte ? tally(StoredNumber(start: write.start.advanced(by: 1), hasSignByte: true)) : whole,
        !found.contains(where: { $0.number == best.number }), try followsItself(best)
      else { continue }
      found.append(best)
    }
    let writes = sample.outcome.storedWrites.filter { !$0.isOneNumber }.sorted { $0.bytes.count < $1.bytes.count }
    let changes = writes.lazy.flatMap(\.places).compactMap { tally(StoredNumber(start: $0)) }.prefix(Self.changeLimit)
    for var best in Array(changes) where !found.contains(where: { $0.number.places.contains(best.number.start) }) {
      guard try followsItself(best) else { continue }
      while best.number.width <= Self.widest,
        let wider = try widened(best, to: best.number.widened.compactMap(tally))
      {
        best = wider
      }
      found.removeAll { best.number.places.contains($0.number.start) }
      found.append(best)
    }
    var kept: [Tally] = []
    for tally in found where tally.number.width <= Self.widest {
      if try !carriesElsewhere(tally) { kept.append(tally) }
    }
    return kept
  }

  private func result(of tally: Tally, from value: Int) throws(TesseraError) -> Int? {
    try result(of: [tally.sample.command], after: tally.sample.history, on: tally.number, from: value)
  }

  private func adds(_ tally: Tally, from value: Int) throws(TesseraError) -> Bool {
    try result(of: tally, from: value) == tally.number.wrapped(value + tally.step)
  }

  /// A copy or a checksum does not follow its own old value.
  private func followsItself(_ tally: Tally) throws(TesseraError) -> Bool {
    for value in [tally.value + 1, tally.value - 1, tally.value ^ 2] where try adds(tally, from: value) { return true }
    return false
  }

  /// A number is wider if the next byte moves by one more when the lower ones carry. A neighbour moves alike either way.
  private func widened(_ narrow: Tally, to candidates: [Tally]) throws(TesseraError) -> Tally? {
    let unit = narrow.number.modulus
    let firstToCarry = unit - narrow.number.wrapped(narrow.step)
    for wide in candidates {
      // A guard may refuse some of the values.
      for high in [0, 1, -1] {
        let value = (wide.value / unit + high) * unit + firstToCarry
        if try adds(wide, from: value), try adds(wide, from: value - 1) { return wide }
      }
    }
    return nil
  }

  /// Whether it is the low part of a number whose high part is kept apart, and moves by one when it wraps.
  private func carriesElsewhere(_ tally: Tally) throws(TesseraError) -> Bool {
    let number = tally.number
    func effect(from value: Int) throws(TesseraError) -> Effect? {
      let effect = try self.effect(of: [tally.sample.command], after: tally.sample.history, placing: (number, value))
      return effect?.outcome.isAccepted == true ? effect : nil
    }
    guard let wrapping = try effect(from: tally.step > 0 ? -1 : 0) else { return false }
    var effects = [wrapping]
    for value in [number.half / 2, number.half / 3, tally.value, tally.value + 1] where effects.count < 3 {
      if let effect = try effect(from: value) { effects.append(effect) }
    }
    guard effects.count == 3 else { return false }
    return effects[0].outcome.storedWrites.contains { write in
      write.places.contains { place in
        let isNear = place.record == number.start.record && abs(place.offset - number.start.offset) <= 2 * Self.widest
        let bytes = effects.compactMap { $0.after[place] }
        return (isNear || write.bytes.count <= Self.widest) && !number.places.contains(place) && bytes.count == 3
          && bytes[1] == bytes[2] && bytes[0] == bytes[1] &+ UInt8(truncatingIfNeeded: tally.step.signum())
      }
    }
  }
}

extension Outcome.StoredWrite {
  /// Whether the Java Card machine has written it as one field, or as one element of an array of shorts or ints.
  fileprivate var isOneNumber: Bool {
    guard case .wroteCardMemory(let place, _, _, _) = event, [1, 2, 4].contains(bytes.count) else { return false }
    return place.index == nil || place.name.hasPrefix(bytes.count == 2 ? "short[" : "int[")
  }
}
