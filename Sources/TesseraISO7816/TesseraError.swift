/// Why something that Tessera was asked to do failed.
///
/// A card's refusal of a command is not an error but a ``StatusWord`` in the response.
public struct TesseraError: Error, Hashable, Sendable, CustomStringConvertible {
  /// The kind of failure. Later releases may add kinds.
  public struct Code: Hashable, Sendable, CustomStringConvertible {
    /// The kind's name.
    public let description: String

    package init(_ name: String) { description = name }

    /// Bytes, text or a setting that is not of the required form.
    public static let invalidInput: Code = Code("invalidInput")
    /// A file that is missing or cannot be read.
    public static let unreadableFile: Code = Code("unreadableFile")
  }

  /// The kind of failure, for programs to compare.
  public let code: Code
  /// The cause and the place, for people to read.
  public let reason: String
  /// The status word that a card gave, or would give, for this failure.
  public let status: StatusWord?

  package init(_ code: Code, _ reason: String, status: StatusWord? = nil) {
    self.code = code
    self.reason = reason
    self.status = status
  }

  /// The reason.
  public var description: String { reason }

  /// The same error, with `place` before its reason.
  package func at(_ place: String) -> TesseraError {
    TesseraError(code, "\(place): \(reason)", status: status)
  }
}
