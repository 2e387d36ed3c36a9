/// Where things are in the heap, which is the card-wide memory. This is a stored format: `docs/java-card.md`
/// describes it, and any change to a released one needs a new version and a migration.
enum HeapLayout {
  static var version: Int { 1 }

  /// A big-endian number, at an offset from the start of what holds it.
  struct Field {
    let offset: Int
    let width: Int
  }

  /// The heap's first bytes.
  enum Header {
    static var version: Field { Field(offset: 0, width: 2) }
    /// No entry of the table before this one is free.
    static var firstFreeEntry: Field { Field(offset: 2, width: 2) }
    /// The end of what is in use. All after it is zero.
    static var top: Field { Field(offset: 4, width: 4) }
    static var tablePlace: Field { Field(offset: 8, width: 4) }
    static var tableCapacity: Field { Field(offset: 12, width: 4) }
    /// The bytes of all clear-on-reset arrays, and of all transient arrays.
    static var resetSize: Field { Field(offset: 16, width: 4) }
    static var transientSize: Field { Field(offset: 20, width: 4) }
    static var size: Int { 24 }
  }

  /// An entry of the table has the place of an object's record, or 0 if it is free.
  static var entry: Field { Field(offset: 0, width: 4) }

  /// An object's record. Its contents follow, or for a transient array their place in RAM.
  enum Record {
    static var kind: Field { Field(offset: 0, width: 1) }
    /// The lifetime in the low four bits, and the traits in the high four.
    static var flags: Field { Field(offset: 1, width: 1) }
    static var context: Field { Field(offset: 2, width: 1) }
    static var classSlot: Field { Field(offset: 3, width: 1) }
    static var classIndex: Field { Field(offset: 4, width: 2) }
    static var owner: Field { Field(offset: 6, width: 2) }
    static var length: Field { Field(offset: 8, width: 2) }
    static var size: Int { 10 }
    static var placeInRAM: Field { Field(offset: size, width: 4) }
  }

  /// What comes between the record of a package's static fields and the fields themselves.
  enum Statics {
    /// The bytes of the context's clear-on-deselect arrays.
    static var deselectSize: Field { Field(offset: -size, width: 4) }
    /// The package's AID, after its length, and padded with zeros.
    static var aid: Range<Int> { -size + 4..<0 }
    static var size: Int { 22 }
  }

  /// From an object's record to its persistent contents.
  static func contentsOffset(of kind: HeapObject.Kind) -> Int { Record.size + (kind == .statics ? Statics.size : 0) }

  /// The bytes that an object takes in the heap. Records start at even offsets, so no cell lies across two pages.
  static func footprint(of object: HeapObject) -> Int {
    guard object.lifetime == .persistent else { return Record.size + Record.placeInRAM.width }
    return contentsOffset(of: object.kind) + object.size + object.size % 2
  }

  /// An object's record, with the place of its contents if that is in RAM.
  static func record(of object: HeapObject) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: object.lifetime == .persistent ? Record.size : footprint(of: object))
    bytes.put(Int(object.kind.rawValue), in: Record.kind)
    bytes.put(Int(object.traits.rawValue << 4 | object.lifetime.rawValue), in: Record.flags)
    bytes.put(Int(object.context), in: Record.context)
    bytes.put(Int(object.type.id.slot), in: Record.classSlot)
    bytes.put(Int(object.type.id.index), in: Record.classIndex)
    bytes.put(Int(object.owner), in: Record.owner)
    bytes.put(object.length, in: Record.length)
    if object.lifetime != .persistent { bytes.put(object.place, in: Record.placeInRAM) }
    return bytes
  }
}

extension [UInt8] {
  mutating func put(_ number: Int, in field: HeapLayout.Field, from start: Int = 0) {
    for index in 0..<field.width {
      self[start + field.offset + index] = UInt8(truncatingIfNeeded: number >> (8 * (field.width - 1 - index)))
    }
  }
}
