/// A function that tests, scripts and `tessera call` call by name, to read or set what no APDU exposes.
///
/// ```swift
/// static let hooks = [
///   Hook("count") { card in try card.read(count) ?? 0 },
///   Hook("set_count") { (card, value: UInt16) in try card.write(value, to: count) },
/// ]
/// ```
///
/// No APDU reaches one. Throwing fails the call.
public struct Hook: Sendable {
  let name: String
  let signature: String
  /// From packed arguments to a packed value.
  let body: @Sendable (Card, inout ByteReader) throws -> [UInt8]

  /// A hook that gives a value. Its name has letters, digits and underscores.
  public init<each Argument: HookArgument, Value: HookArgument>(
    _ name: String, _ body: @escaping @Sendable (Card, repeat each Argument) throws -> Value
  ) {
    self.init(name, taking: repeat (each Argument).self, giving: ["out " + Value._hookType]) { card, reader in
      try body(card, repeat (each Argument)(_packed: &reader))._packed
    }
  }

  /// A hook that gives nothing.
  public init<each Argument: HookArgument>(
    _ name: String, _ body: @escaping @Sendable (Card, repeat each Argument) throws -> Void
  ) {
    self.init(name, taking: repeat (each Argument).self, giving: []) { card, reader in
      try body(card, repeat (each Argument)(_packed: &reader))
      return []
    }
  }

  private init<each Argument: HookArgument>(
    _ name: String, taking types: repeat (each Argument).Type, giving value: [String],
    body: @escaping @Sendable (Card, inout ByteReader) throws -> [UInt8]
  ) {
    var parameters: [String] = []
    for type in repeat each types { parameters.append(type._hookType) }
    self.name = name
    signature = "status (\((parameters + value).joined(separator: ", ")))"
    self.body = body
  }
}

/// What a ``Hook`` can take and give: an integer of a fixed width, `Bool` or `[UInt8]`. Do not add conformances.
public protocol HookArgument: SendableMetatype {
  /// Its name in a signature.
  static var _hookType: String { get }
  /// Reads an argument as the ABI packs it.
  init(_packed reader: inout ByteReader) throws(StatusWord)
  /// A value as the ABI packs it.
  var _packed: [UInt8] { get }
}

extension HookArgument where Self: FixedWidthInteger {
  /// Its sign and width.
  public static var _hookType: String { (isSigned ? "i" : "u") + "\(bitWidth)" }
  /// In the machine's byte order.
  public init(_packed reader: inout ByteReader) throws(StatusWord) { self.init(bigEndian: try reader.integer()) }
  /// In the machine's byte order.
  public var _packed: [UInt8] { bigEndian.bigEndianBytes }
}

extension UInt8: HookArgument {}
extension UInt16: HookArgument {}
extension UInt32: HookArgument {}
extension UInt64: HookArgument {}
extension Int8: HookArgument {}
extension Int16: HookArgument {}
extension Int32: HookArgument {}
extension Int64: HookArgument {}
extension Int: HookArgument {}

extension Bool: HookArgument {
  /// `bool`.
  public static var _hookType: String { "bool" }
  /// One byte.
  public init(_packed reader: inout ByteReader) throws(StatusWord) { try self.init(from: &reader) }
  /// One byte.
  public var _packed: [UInt8] { recordBytes }
}

extension Array: HookArgument where Element == UInt8 {
  /// `bytes`.
  public static var _hookType: String { "bytes" }
  /// A length, and that many bytes.
  public init(_packed reader: inout ByteReader) throws(StatusWord) {
    self = try reader.bytes(Int(UInt32(_packed: &reader)))
  }
  /// The bytes themselves.
  public var _packed: [UInt8] { self }
}
