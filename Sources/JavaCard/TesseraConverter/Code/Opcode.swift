/// The Java Card opcodes that the converter writes. Where several follow each other, this has the first.
enum Opcode {
  static let null: Int = 0x01
  /// Of the constants from -1 to 5, these push 0.
  static let shortZero: Int = 0x03
  static let intZero: Int = 0x0A
  /// A short from one byte, and from two.
  static let pushShort: Int = 0x10
  /// An int from one byte, from two, and from four.
  static let pushInt: Int = 0x12
  /// For a reference, a short and an int. The same three follow for each of the first four variables.
  static let load: Int = 0x15
  static let store: Int = 0x28
  static let `return`: Int = 0x77
  static let returnVoid: Int = 0x7A
  /// These come for a reference, a byte, a short and an int.
  static let loadElement: Int = 0x24
  static let storeElement: Int = 0x37
  static let getStatic: Int = 0x7B
  static let putStatic: Int = 0x7F
  static let getField: Int = 0x83
  static let putField: Int = 0x87
  static let getFieldWide: Int = 0xA9
  static let putFieldWide: Int = 0xB1
  static let getOwnField: Int = 0xAD
  static let putOwnField: Int = 0xB5
  /// For one cell, and for two.
  static let pop: Int = 0x3B
  static let duplicate: Int = 0x3D
  static let duplicateUnder: Int = 0x3F
  static let swap: Int = 0x40
  /// These come for a short and an int: each operation in turn, and then the rest.
  static let arithmetic: Int = 0x41
  static let increment: Int = 0x59
  static let incrementWide: Int = 0x96
  static let toByte: Int = 0x5B
  static let shortToInt: Int = 0x5C
  static let intToShort: Int = 0x5E
  static let compareInts: Int = 0x5F
  static let tableSwitch: Int = 0x73
  static let lookupSwitch: Int = 0x75
  /// These come for each comparison.
  static let ifZero: Int = 0x60
  static let ifNull: Int = 0x66
  static let ifSame: Int = 0x68
  static let ifShorts: Int = 0x6A
  static let jump: Int = 0x70
  /// What turns any of those into its form with two bytes of offset.
  static let wideBranch: Int = 0x38
  static let invokeVirtual: Int = 0x8B
  static let invokeSpecial: Int = 0x8C
  static let invokeStatic: Int = 0x8D
  static let invokeInterface: Int = 0x8E
  static let new: Int = 0x8F
  static let newPrimitiveArray: Int = 0x90
  static let newReferenceArray: Int = 0x91
  static let arrayLength: Int = 0x92
  static let `throw`: Int = 0x93
  static let checkCast: Int = 0x94
  static let instanceOf: Int = 0x95
}
