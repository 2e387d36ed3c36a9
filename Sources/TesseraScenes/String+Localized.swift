// On iOS both frameworks bring Foundation with them.
@_exported import FoundationEssentials

extension String {
  /// A stand-in for a string that can be translated.
  public struct LocalizationValue: Equatable, Sendable, ExpressibleByStringInterpolation {
    fileprivate let text: String

    /// The text in the development language.
    public init(_ value: String) { text = value }

    /// The text in the development language.
    public init(stringLiteral value: String) { text = value }
  }

  /// A stand-in, since Linux lacks it: the text in the development language.
  public init(
    localized value: LocalizationValue, table: String? = nil, locale: Locale? = nil, comment: StaticString? = nil
  ) {
    self = value.text
  }

  /// A stand-in, since Linux lacks it: the default value.
  public init(
    localized key: StaticString, defaultValue: LocalizationValue, table: String? = nil, locale: Locale? = nil,
    comment: StaticString? = nil
  ) {
    self = defaultValue.text
  }
}
