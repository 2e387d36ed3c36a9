// Data and UUID come with the frameworks, as on iOS. All of Foundation would double the start-up time of every program.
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

  /// Lets `bundle: .main` and `bundle: .module` compile without Foundation's `Bundle`.
  public enum _LocalizationBundle: Sendable {
    /// The app's bundle.
    case main
    /// A package's bundle.
    case module
  }

  /// A stand-in, since Linux lacks it: the text in the development language.
  public init(
    localized value: LocalizationValue, table: String? = nil, bundle: _LocalizationBundle, locale: Locale? = nil,
    comment: StaticString? = nil
  ) {
    self = value.text
  }

  /// A stand-in, since Linux lacks it: the text in the development language.
  public init(
    localized value: LocalizationValue, table: String? = nil, bundle: AnyObject?, locale: Locale? = nil,
    comment: StaticString? = nil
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
