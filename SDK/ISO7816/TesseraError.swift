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

  /// What was wrong, where one code covers causes that a caller would treat differently. Later releases may add some.
  public struct Detail: Hashable, Sendable, CustomStringConvertible {
    /// The detail's name.
    public let description: String

    private init(_ name: String) { description = name }

    /// Text that should be hex is not.
    public static let malformedHex: Detail = Detail("malformedHex")
    /// Bytes are not the AID, ATR, APDU, key or frame that they should be.
    public static let malformedBytes: Detail = Detail("malformedBytes")
    /// A script or a request cannot be parsed.
    public static let malformedText: Detail = Detail("malformedText")
    /// A number or a setting has a value that it cannot take.
    public static let outOfRange: Detail = Detail("outOfRange")
    /// The input is sound, but is larger than Tessera takes.
    public static let overLimit: Detail = Detail("overLimit")
    /// The file, hook, snapshot, credential or host that was named does not exist.
    public static let notFound: Detail = Detail("notFound")
    /// A path is taken by another file or server.
    public static let pathInUse: Detail = Detail("pathInUse")
    /// The options or arguments do not suit the call, or one another.
    public static let wrongArguments: Detail = Detail("wrongArguments")
    /// The call is sound, but came at the wrong moment.
    public static let wrongMoment: Detail = Detail("wrongMoment")
    /// A scenario or a script does nothing that could be tested, so it would pass whatever happened.
    public static let nothingToTest: Detail = Detail("nothingToTest")
    /// A scenario made other writes when it was run again.
    public static let notRepeatable: Detail = Detail("notRepeatable")
    /// The operating system or another program failed, as when a file cannot be written.
    public static let systemCallFailed: Detail = Detail("systemCallFailed")
  }

  /// The kind of failure, for programs to compare.
  public let code: Code
  /// What was wrong, if the code alone does not say. It is for programs to compare too.
  public let detail: Detail?
  /// The cause and the place, for people to read.
  public let reason: String
  /// The status word that a card gave, or would give, for this failure.
  public let status: StatusWord?

  package init(_ code: Code, _ reason: String, detail: Detail? = nil, status: StatusWord? = nil) {
    self.code = code
    self.detail = detail
    self.reason = reason
    self.status = status
  }

  /// An error with the code `invalidInput`.
  package static func invalid(_ detail: Detail, _ reason: String, status: StatusWord? = nil) -> TesseraError {
    TesseraError(.invalidInput, reason, detail: detail, status: status)
  }

  /// The reason.
  public var description: String { reason }

  /// The same error, with `place` before its reason.
  package func at(_ place: String) -> TesseraError {
    TesseraError(code, "\(place): \(reason)", detail: detail, status: status)
  }
}
