import TesseraISO7816

/// An argument or the result of a test hook. Write it as a literal: `65534`, `true` or `[0x01, 0x02]`.
public struct HookValue: Hashable, Sendable, CustomStringConvertible {
  package enum Content: Hashable, Sendable {
    case nothing
    case integer(Int128)
    case bool(Bool)
    case bytes([UInt8])
  }

  package let content: Content

  package init(_ content: Content) { self.content = content }

  /// A number.
  public init(_ number: some FixedWidthInteger) { content = .integer(Int128(clamping: number)) }

  /// A truth value.
  public init(_ flag: Bool) { content = .bool(flag) }

  /// A byte buffer.
  public init(_ bytes: [UInt8]) { content = .bytes(bytes) }

  /// What a hook gives that has no value.
  public static let nothing: HookValue = HookValue(.nothing)

  /// The number, if it is one.
  public var integer: Int128? { if case .integer(let number) = content { number } else { nil } }

  /// The truth value, if it is one.
  public var bool: Bool? { if case .bool(let flag) = content { flag } else { nil } }

  /// The bytes, if it is a buffer.
  public var bytes: [UInt8]? { if case .bytes(let bytes) = content { bytes } else { nil } }

  /// A number in decimal, `true` or `false`, bytes in hex, or no text for nothing.
  public var description: String { integer.map { "\($0)" } ?? bool.map { "\($0)" } ?? bytes?.hex ?? "" }
}

extension HookValue: ExpressibleByIntegerLiteral, ExpressibleByBooleanLiteral, ExpressibleByArrayLiteral {
  /// A number.
  public init(integerLiteral number: Int128) { self.init(number) }

  /// A truth value.
  public init(booleanLiteral flag: Bool) { self.init(flag) }

  /// A byte buffer.
  public init(arrayLiteral bytes: UInt8...) { self.init(bytes) }
}
