/// SW1 and SW2: how a command ended. An applet throws one to refuse a command.
public struct StatusWord: Error, RawRepresentable, Hashable, Sendable, BitwiseCopyable, CustomStringConvertible,
  ExpressibleByIntegerLiteral
{
  /// SW1 in the high byte and SW2 in the low one.
  public let rawValue: UInt16

  /// Any two bytes.
  @inlinable public init(rawValue: UInt16) { self.rawValue = rawValue }

  /// A status word written as a number, such as `0x9000`.
  @inlinable public init(integerLiteral value: UInt16) { rawValue = value }

  /// A status word from its two bytes.
  @inlinable public init(sw1: UInt8, sw2: UInt8) { rawValue = UInt16(sw1) << 8 | UInt16(sw2) }

  /// The first byte.
  @inlinable public var sw1: UInt8 { UInt8(truncatingIfNeeded: rawValue >> 8) }
  /// The second byte.
  @inlinable public var sw2: UInt8 { UInt8(truncatingIfNeeded: rawValue) }

  /// Whether SW1 is 64 to 6F, with which no data may be returned.
  @inlinable public var isError: Bool { (0x64...0x6F).contains(sw1) }

  /// Whether ISO 7816-3 allows this SW1.
  @inlinable package var isWellFormed: Bool { (0x61...0x6F).contains(sw1) || (0x90...0x9F).contains(sw1) }

  /// Four hex digits.
  public var description: String { [sw1, sw2].hex }
}

extension StatusWord {
  /// `9000`.
  @inlinable public static var success: StatusWord { 0x9000 }
  /// `6200`: a warning with no further information.
  @inlinable public static var warning: StatusWord { 0x6200 }
  /// `6283`: the selected application, or the card, is blocked.
  @inlinable public static var selectedFileDeactivated: StatusWord { 0x6283 }
  /// `6300`.
  @inlinable public static var authenticationFailed: StatusWord { 0x6300 }
  /// `6700`.
  @inlinable public static var wrongLength: StatusWord { 0x6700 }
  /// `6881`.
  @inlinable public static var channelNotSupported: StatusWord { 0x6881 }
  /// `6882`.
  @inlinable public static var secureMessagingNotSupported: StatusWord { 0x6882 }
  /// `6883`.
  @inlinable public static var lastCommandOfChainExpected: StatusWord { 0x6883 }
  /// `6884`.
  @inlinable public static var chainingNotSupported: StatusWord { 0x6884 }
  /// `6982`.
  @inlinable public static var securityStatusNotSatisfied: StatusWord { 0x6982 }
  /// `6983`.
  @inlinable public static var authenticationBlocked: StatusWord { 0x6983 }
  /// `6985`.
  @inlinable public static var conditionsNotSatisfied: StatusWord { 0x6985 }
  /// `6999`: the applet refused to be selected, or none is selected.
  @inlinable public static var selectionFailed: StatusWord { 0x6999 }
  /// `6A80`.
  @inlinable public static var wrongData: StatusWord { 0x6A80 }
  /// `6A81`.
  @inlinable public static var functionNotSupported: StatusWord { 0x6A81 }
  /// `6A82`: no such file or application.
  @inlinable public static var notFound: StatusWord { 0x6A82 }
  /// `6A83`.
  @inlinable public static var recordNotFound: StatusWord { 0x6A83 }
  /// `6A84`.
  @inlinable public static var notEnoughMemory: StatusWord { 0x6A84 }
  /// `6A86`.
  @inlinable public static var wrongP1P2: StatusWord { 0x6A86 }
  /// `6A88`.
  @inlinable public static var referencedDataNotFound: StatusWord { 0x6A88 }
  /// `6D00`.
  @inlinable public static var instructionNotSupported: StatusWord { 0x6D00 }
  /// `6E00`.
  @inlinable public static var classNotSupported: StatusWord { 0x6E00 }
  /// `6F00`.
  @inlinable public static var unknownFault: StatusWord { 0x6F00 }

  /// `63Cx`: verification failed, and `count` tries are left. More than 15 show as 15.
  public static func triesLeft(_ count: Int) -> StatusWord {
    StatusWord(sw1: 0x63, sw2: 0xC0 | UInt8(clamping: min(count, 15)))
  }

  /// `61xx`: `count` bytes wait for GET RESPONSE. 256 or more show as 00.
  public static func bytesRemaining(_ count: Int) -> StatusWord {
    StatusWord(sw1: 0x61, sw2: count < 256 ? UInt8(clamping: count) : 0)
  }

  /// `6Cxx`: repeat the command with an Le of `count`.
  public static func wrongLe(_ count: Int) -> StatusWord {
    StatusWord(sw1: 0x6C, sw2: count < 256 ? UInt8(clamping: count) : 0)
  }
}
