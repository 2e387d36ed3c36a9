import TesseraISO7816
import TesseraJavaTools
import TesseraPlugins
import TesseraProducts

/// How a check is run. Each property is an option of `tessera check`.
public struct CheckOptions: Sendable {
  /// Seeds the card and the search. With none, it is the first script's seed, or else 1.
  public var seed: UInt64?
  /// The chip, as for `CardProfile(named:)`.
  public var profile: String?
  /// The card's ATR, in hex.
  public var atr: String?
  /// The card's UID, in hex.
  public var uid: String?
  /// Values for a product's variables.
  public var variables: [String: String] = [:]
  /// The interface on which scripts start, and the search sends its commands.
  public var interface: CardInterface = .contact
  /// How shared libraries run. They are always isolated, so that a crash is a finding and ends nothing.
  public var isolation: Isolation = Isolation(deadline: .seconds(3))
  /// How many random commands each instance gets.
  public var commands: Int = Check.Settings().randomCommands
  /// How long the check may take. With this, and only then, its result depends on the machine's load.
  public var time: Duration?
  /// The kinds of finding to leave out, such as `torn-writes`.
  public var ignore: [String] = []
  /// The path of a file of accepted findings.
  public var accept: String?
  /// A folder in which to write each finding's script.
  public var save: String?
  /// The path of a JUnit report to write.
  public var junit: String?
  /// The path of a SARIF report to write.
  public var sarif: String?
  /// The folder in which the Java packages' folders start, for the paths in the SARIF report.
  public var sources: String?
  /// It counts the Java Card code of each of the check's cards.
  public var coverage: Coverage?
  package var hazards: HazardList?

  /// The command's defaults.
  public init() {}
}
