import FoundationEssentials
import TesseraISO7816
import TesseraSupport

extension Phone {
  /// What an app's Info.plist says about reading tags.
  public struct InfoPlist: Sendable {
    static let identifiersKey: String = "com.apple.developer.nfc.readersession.iso7816.select-identifiers"

    /// `NFCReaderUsageDescription`. A reader session needs one.
    public var readerUsageDescription: String = "Reads cards"
    /// `com.apple.developer.nfc.readersession.iso7816.select-identifiers`, in hex. It starts with the AIDs of the badge,
    /// the transit card and NDEF.
    public var selectIdentifiers: [String] = ["A000000308", "D2760000850100", "D2760000850101"]

    init() {}

    /// Reads an app's own file, in XML or binary. A key that it lacks is empty.
    public init(path: String) throws(TesseraError) {
      let list = try PropertyList(path: path)
      readerUsageDescription = try list.value("NFCReaderUsageDescription") ?? ""
      selectIdentifiers = try list.value(Self.identifiersKey) ?? []
    }
  }
}

extension Phone.Entitlements {
  /// Reads an app's own `.entitlements` file. The app has only what that lists.
  public init(path: String) throws(TesseraError) {
    let list = try PropertyList(path: path)
    secureElementCredential = try list.value("com.apple.developer.secure-element-credential") ?? false
    credentialDefaultApp =
      try list.value("com.apple.developer.secure-element-credential.default-contactless-app") ?? false
    hce = try list.value("com.apple.developer.nfc.hce") ?? false
    hceDefaultApp = try list.value("com.apple.developer.nfc.hce.default-contactless-app") ?? false
    selectIdentifierPrefixes = try list.value("com.apple.developer.nfc.hce.iso7816.select-identifier-prefixes") ?? []
    readerSessionFormats = try list.value("com.apple.developer.nfc.readersession.formats") ?? []
  }
}

/// A property list with a dictionary at its top.
private struct PropertyList {
  private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  private struct Root: Decodable {
    let values: KeyedDecodingContainer<Key>

    init(from decoder: any Decoder) throws { values = try decoder.container(keyedBy: Key.self) }
  }

  private static let sizeLimit: Int = 4 << 20

  private let path: String
  private let root: Root

  init(path: String) throws(TesseraError) {
    let bytes = try RegularFile(path: path).read(Self.sizeLimit + 1)
    guard bytes.count <= Self.sizeLimit else {
      throw .invalid(.overLimit, "\(path): a property list has at most 4 MiB")
    }
    self.path = path
    do { root = try PropertyListDecoder().decode(Root.self, from: Data(bytes)) } catch {
      throw .invalid(.malformedText, "\(path): it is no property list with a dictionary at its top, in XML or binary")
    }
  }

  func value<Value: Decodable>(_ key: String) throws(TesseraError) -> Value? {
    do { return try root.values.decodeIfPresent(Value.self, forKey: Key(stringValue: key)) } catch {
      let expected =
        Value.self == Bool.self
        ? "<true/> or <false/>" : (Value.self == String.self ? "a string" : "an array of strings")
      throw .invalid(.malformedText, "\(path): \(key) must be \(expected)")
    }
  }
}
