/// Code that works only on a chip that is lenient, and where it is.
public struct Hazard: Hashable, Sendable, CustomStringConvertible {
  /// What the code relies on. The raw values are the names in a profile's file.
  public enum Kind: String, CaseIterable, Sendable {
    /// It reads a command's data, or replies, without having received that data.
    case unreceivedData
    /// It receives on a command that has no data.
    case receiveWithoutData
    /// It receives once, where a chip needs a loop.
    case singleReceive
    /// It uses more of the APDU buffer than chips have.
    case largeBuffer
    /// It changes the APDU buffer after the last send.
    case changeAfterSend
    /// It uses a key whose curve it has not set.
    case keyWithoutCurve
    /// It gives a key a modulus that is padded with zeros.
    case paddedModulus
    /// It calls `register()` in an install under another AID than its own.
    case registerWithoutAID
    /// It takes commands of a class that names a logical channel on other chips.
    case channelClass
    /// One of its transactions is larger than a small commit buffer.
    case largeTransaction
    /// It begins a transaction in an install, before it has registered.
    case transactionInInstall
    /// It uses the int type.
    case int
  }

  /// What the code relies on.
  public let kind: Kind
  /// The method, with its source line if the CAP file has that: `a.Purse.process (Purse.java:26)`.
  public let place: String
  /// What the code did, and what a chip may do then.
  public let reason: String
  package let source: SourcePlace

  package init(_ kind: Kind, at source: SourcePlace, _ reason: String) {
    (self.kind, self.place, self.reason, self.source) = (kind, source.description, reason, source)
  }

  /// Its place, reason and kind, on one line.
  public var description: String { fields.description }
}

extension Hazard {
  /// A hazard as reports hand it on. The properties' names are its keys in JSON.
  package struct Fields: Encodable, Sendable, CustomStringConvertible {
    let kind: String
    let place: String
    let reason: String

    package var description: String { "\(place): \(reason) [\(kind)]" }
  }

  package var fields: Fields { Fields(kind: kind.rawValue, place: place, reason: reason) }
}

extension [Hazard] {
  /// Adds a hazard unless there is one of its kind at its place, and returns whether it has.
  @discardableResult package mutating func appendIfNew(_ hazard: Hazard) -> Bool {
    guard !contains(where: { $0.kind == hazard.kind && $0.place == hazard.place }) else { return false }
    append(hazard)
    return true
  }
}

extension Hazard {
  /// The APDU buffer that code may count on. It holds any short command.
  @inlinable package static var usualBufferSize: Int { 261 }
  /// The commit buffer that code may count on.
  @inlinable package static var smallCommitCapacity: Int { 800 }

  /// What decides whether a hazard is punished. A setting has its name in a profile's file.
  package enum Rule {
    /// ``CardProfile/punishes`` does.
    case list
    case listOrSetting(String, punishes: Bool)
    /// No chip without that setting can fail so.
    case setting(String, punishes: Bool)
  }
}

extension SecureElement {
  /// What Java Card code has done here that fails on some chips, once for each place, oldest first.
  ///
  /// A card keeps the first hundred, and a fork starts with those of its card.
  public var hazards: [Hazard] { withEngine { $0.incidents.hazards.all } }

  /// From now on, calls `listener` with each new hazard of this card, its forks and its torn cards. It runs with the card locked.
  package func onHazard(_ listener: @escaping @Sendable (Hazard) -> Void) {
    withEngine { $0.incidents.hazards.listener = listener }
  }
}
