import TesseraISO7816

/// Puts what the code has wanted in the places of a command that have what it got.
extension Lead {
  /// How many places in the data are tried for one number, at each end.
  private static let placeLimit: Int = 3
  private static let lengthLimit: Int = 4096
  /// A byte that Java has read as signed or as unsigned.
  private static let bytes: ClosedRange<Int> = -128...255
  private static let constructedBit: UInt8 = 0x20
  /// What a new field holds.
  private static let plainValue: [UInt8] = [1]
  private static let nestedValue: [UInt8] = Layout.field(TLV.Tag.tagList.bytes, plainValue)

  /// Empty if the command does not have `found` anywhere.
  func variants(with wanted: Int, inPlaceOf found: Int) -> [Message] {
    let whole = numbers(with: wanted, inPlaceOf: found)
    guard whole.isEmpty, !Self.bytes.contains(found), wanted >> 8 == found >> 8 else { return whole }
    // The code may have made the number from a constant and a byte of the command.
    return numbers(with: wanted & 255, inPlaceOf: found & 255)
  }

  private func numbers(with wanted: Int, inPlaceOf found: Int) -> [Message] {
    headers(with: wanted, inPlaceOf: found)
      + (lengths(with: wanted, inPlaceOf: found) + fields(with: wanted, inPlaceOf: found)
      + contents(with: wanted, inPlaceOf: found)).distinct.map(message.with)
  }

  func variants(with wanted: [UInt8], inPlaceOf found: [UInt8]) -> [Message] {
    let data = message.data
    // A comparison may run on past the end of the command.
    let places = data.indices.filter { data[$0...].starts(with: found) || found.starts(with: data[$0...]) }
    return places.prefix(2 * Self.placeLimit).map { message.with(data: data.overwritten(at: $0, with: wanted)) }
  }

  private func headers(with wanted: Int, inPlaceOf found: Int) -> [Message] {
    var variants: [Message] = []
    if message.p1p2 == Int(UInt16(truncatingIfNeeded: found)) { variants.append(message.with(\.p1p2, wanted)) }
    if message.ne == found, (1...256).contains(wanted) { variants.append(message.with(\.ne, wanted)) }
    guard Self.bytes.contains(found), Self.bytes.contains(wanted) else { return variants }
    for part in [\Message.p1, \.p2, \.ins, \.cla] where message[keyPath: part] == UInt8(truncatingIfNeeded: found) {
      variants.append(message.with(part, UInt8(truncatingIfNeeded: wanted)))
    }
    return variants
  }

  /// The number may be the data's length without a prefix, or its end in the APDU buffer.
  private func lengths(with wanted: Int, inPlaceOf found: Int) -> [[UInt8]] {
    let length = message.data.count + wanted - found
    let isNear = found > 0 ? (-2...7).contains(found - message.data.count) : message.data.count == found
    return isNear && (0...Self.lengthLimit).contains(length) ? [message.data.resized(to: length)] : []
  }

  private func fields(with wanted: Int, inPlaceOf found: Int) -> [[UInt8]] {
    let (old, tag) = (Self.word(found), Self.word(wanted))
    // The code may look for a field where there is none yet.
    var variants = message.data.starts(with: old) ? [Layout.field(tag, message.data)] : []
    guard let layout = layouts.first else { return variants }
    for (index, field) in layout.fields.enumerated() where variants.count < 3 * Self.placeLimit {
      if layout.data[field.start..<field.numberStart].elementsEqual(old) {
        // It may look for that tag instead of this one, or as well.
        let further = Layout.field(tag, tag[0] & Self.constructedBit == 0 ? Self.plainValue : Self.nestedValue)
        variants.append(layout.with(tag: tag, inField: index))
        variants.append(layout.replacing(field: index, with: [layout.bytes(ofField: index), further]))
      } else if field.form == .berLength, layout.data[field.valueStart..<field.end].starts(with: old) {
        variants.append(layout.with(value: Layout.field(tag, layout.value(ofField: index)), inField: index))
      }
      guard field.number == found, field.form != .cborEntry, wanted >= 0 else { continue }
      if !field.isLength {
        variants.append(layout.with(number: wanted, inField: index))
      } else if wanted <= Self.lengthLimit {
        variants.append(layout.with(value: layout.value(ofField: index).resized(to: wanted), inField: index))
      }
    }
    return variants
  }

  private func contents(with wanted: Int, inPlaceOf found: Int) -> [[UInt8]] {
    let width = Self.bytes.contains(found) && Self.bytes.contains(wanted) ? 1 : 2
    let (old, new) = (Self.short(found).suffix(width), Array(Self.short(wanted).suffix(width)))
    let data = message.data
    let places = data.indices.filter { data[$0] == old.first && data[$0...].starts(with: old) }
    return (places.prefix(Self.placeLimit) + places.dropFirst(Self.placeLimit).suffix(1)).map {
      data.overwritten(at: $0, with: new)
    }
  }

  /// A number of Java's, in one byte if that holds it.
  static func word(_ number: Int) -> [UInt8] { short(number).suffix(bytes.contains(number) ? 1 : 2) }

  private static func short(_ number: Int) -> [UInt8] { UInt16(truncatingIfNeeded: number).bigEndianBytes }
}
