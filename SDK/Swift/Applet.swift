@_exported import TesseraISO7816

/// What an applet answers with.
public typealias Response = ResponseAPDU

/// One kind of applet. A value of the type is made for each callback, so it can remember nothing itself: persistent
/// state goes in a ``Record``, and the rest in ``clearOnDeselect`` and ``clearOnReset``.
///
/// ```swift
/// struct Counter: Applet {
///   static let module = ModuleDescriptor(name: "counter", aid: "F00000000101")
///   let card: Card
///
///   func process(_ command: Command) throws(StatusWord) -> Response { ... }
/// }
/// ```
///
/// Throwing a ``StatusWord`` refuses. Any other error is logged, and counts as `6F00`.
public protocol Applet: SendableMetatype {
  /// What the instance remembers until it is deselected.
  associatedtype ClearOnDeselect: TransientState = NoState
  /// What the instance remembers until the card is reset or loses power.
  associatedtype ClearOnReset: TransientState = NoState

  /// The module's name, AIDs and options.
  static var module: ModuleDescriptor { get }

  /// Its test hooks. There are none unless it lists some.
  static var hooks: [Hook] { get }

  /// The instance's way to its records and the host's services.
  var card: Card { get }

  /// Makes the applet for one callback. A struct whose only stored variable is `card` has this already.
  init(card: Card)

  /// Answers a command, the SELECT that selected the instance included.
  func process(_ command: Command) throws(StatusWord) -> Response

  /// Sets a new instance up. Throwing refuses the install, and leaves nothing behind.
  func install(_ installation: Installation) throws
  /// The instance is about to be deleted, with its records.
  func uninstall() throws
  /// The instance is about to be selected. Throwing refuses, and the reader gets `6999`.
  func select(_ selection: Selection) throws
  /// The instance is being deselected. Reset and power loss skip this.
  func deselect(_ selection: Selection, reason: DeselectReason) throws
  /// Takes one STORE DATA command, without being selected. ``DataGroup`` parses its data.
  func personalize(_ command: Command) throws -> Response
  /// Migrates records of an older data version. Throwing keeps the old records.
  func upgrade(from dataVersion: UInt32) throws
}

extension Applet {
  /// None.
  public static var hooks: [Hook] { [] }

  /// Accepts.
  public func install(_ installation: Installation) throws {}
  /// Does nothing.
  public func uninstall() throws {}
  /// Accepts.
  public func select(_ selection: Selection) throws {}
  /// Does nothing.
  public func deselect(_ selection: Selection, reason: DeselectReason) throws {}

  /// Refuses.
  public func personalize(_ command: Command) throws -> Response {
    throw card.refusal(.functionNotSupported, "the module takes no personalization")
  }

  /// Refuses.
  public func upgrade(from dataVersion: UInt32) throws {
    throw card.refusal(.functionNotSupported, "the module has no upgrade from data version \(dataVersion)")
  }
}

/// The fields of an install.
public struct Installation: Sendable {
  /// The applet's own parameters: the value of GlobalPlatform's tag C9.
  public let parameters: [UInt8]
  /// GlobalPlatform's three privilege bytes; the first is bits 16 to 23.
  public let privileges: UInt32
}

/// Where an instance is being selected or deselected.
public struct Selection: Sendable {
  /// The logical channel, 0 to 19.
  public let channel: Int
  /// The channel's interface.
  public let interface: CardInterface
  /// Whether this instance is selected on another channel or interface.
  public let isInstanceActiveElsewhere: Bool
  /// Whether this instance, or another of its module, is.
  public let isModuleActiveElsewhere: Bool
}

/// Why an instance is being deselected. Later hosts may add reasons.
public struct DeselectReason: Hashable, Sendable {
  let rawValue: UInt32

  /// The same instance is about to be selected again.
  public static let reselect: DeselectReason = DeselectReason(rawValue: 1)
  /// Another instance is about to be selected.
  public static let otherSelection: DeselectReason = DeselectReason(rawValue: 2)
  /// The channel is being closed.
  public static let channelClosed: DeselectReason = DeselectReason(rawValue: 3)
  /// The reader's field is gone, and the card still has power.
  public static let fieldLost: DeselectReason = DeselectReason(rawValue: 4)
}
