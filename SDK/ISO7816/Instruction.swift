/// The INS byte of a command. An applet names its own instructions in an extension.
public struct Instruction: RawRepresentable, Hashable, Sendable, BitwiseCopyable, ExpressibleByIntegerLiteral {
  /// The byte.
  public let rawValue: UInt8

  /// Any byte.
  @inlinable public init(rawValue: UInt8) { self.rawValue = rawValue }

  /// An instruction written as a number.
  @inlinable public init(integerLiteral value: UInt8) { rawValue = value }

  /// `20`.
  @inlinable public static var verify: Instruction { 0x20 }
  /// `24`.
  @inlinable public static var changeReferenceData: Instruction { 0x24 }
  /// `2C`.
  @inlinable public static var resetRetryCounter: Instruction { 0x2C }
  /// `50`: the start of a GlobalPlatform secure channel.
  @inlinable public static var initializeUpdate: Instruction { 0x50 }
  /// `70`.
  @inlinable public static var manageChannel: Instruction { 0x70 }
  /// `82`.
  @inlinable public static var externalAuthenticate: Instruction { 0x82 }
  /// `84`.
  @inlinable public static var getChallenge: Instruction { 0x84 }
  /// `87`: the form whose data is BER-TLV.
  @inlinable public static var generalAuthenticate: Instruction { 0x87 }
  /// `A4`.
  @inlinable public static var select: Instruction { 0xA4 }
  /// `B0`.
  @inlinable public static var readBinary: Instruction { 0xB0 }
  /// `B2`.
  @inlinable public static var readRecord: Instruction { 0xB2 }
  /// `C0`.
  @inlinable public static var getResponse: Instruction { 0xC0 }
  /// `CA`: the form with the tag in P1 and P2.
  @inlinable public static var getData: Instruction { 0xCA }
  /// `D6`.
  @inlinable public static var updateBinary: Instruction { 0xD6 }
  /// `E2`.
  @inlinable public static var storeData: Instruction { 0xE2 }
}
