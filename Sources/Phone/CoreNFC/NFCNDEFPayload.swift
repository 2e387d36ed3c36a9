import Foundation

/// How to read a record's type.
public enum NFCTypeNameFormat: UInt8, Sendable {
  /// The record is empty.
  case empty
  /// One of the NFC Forum's own, such as `U` for a URI.
  case nfcWellKnown
  /// A media type, such as `text/plain`.
  case media
  /// A URI.
  case absoluteURI
  /// A name in a domain, such as `example.com:ticket`.
  case nfcExternal
  /// It has no type.
  case unknown
  /// It goes on with the payload of the record before.
  case unchanged
}

/// One record of an NDEF message.
open class NFCNDEFPayload: NSObject {
  private static let uriType: Data = Data("U".utf8)
  private static let textType: Data = Data("T".utf8)
  /// In a text record's first byte, below which is the length of its language.
  private static let isUTF16: UInt8 = 0x80
  private static let languageLengthMask: UInt8 = 0x3F
  /// What the first byte of a URI record stands for, from the NFC Forum's definition of that type.
  private static let uriPrefixes: [String] = [
    "", "http://www.", "https://www.", "http://", "https://", "tel:", "mailto:", "ftp://anonymous:anonymous@",
    "ftp://ftp.", "ftps://",
    "sftp://", "smb://", "nfs://", "ftp://", "dav://", "news:", "telnet://", "imap:", "rtsp://", "urn:", "pop:", "sip:",
    "sips:", "tftp:",
    "btspp://", "btl2cap://", "btgoep://", "tcpobex://", "irdaobex://", "file://", "urn:epc:id:", "urn:epc:tag:",
    "urn:epc:pat:",
    "urn:epc:raw:", "urn:epc:", "urn:nfc:",
  ]

  /// How to read `type`.
  open var typeNameFormat: NFCTypeNameFormat
  /// What the payload is.
  open var type: Data
  /// A name by which other records can refer to it.
  open var identifier: Data
  /// Its contents.
  open var payload: Data
  private let chunkSize: Int

  /// A record of any kind.
  public required convenience init(format: NFCTypeNameFormat, type: Data, identifier: Data, payload: Data) {
    self.init(format: format, type: type, identifier: identifier, payload: payload, chunkSize: 0)
  }

  /// A record whose payload is written in chunks of that size, or whole if that is 0.
  public init(format: NFCTypeNameFormat, type: Data, identifier: Data, payload: Data, chunkSize: Int) {
    typeNameFormat = format
    self.type = type
    self.identifier = identifier
    self.payload = payload
    self.chunkSize = chunkSize
  }

  /// A URI record. Nil if the text is empty.
  open class func wellKnownTypeURIPayload(string uri: String) -> NFCNDEFPayload? {
    guard !uri.isEmpty,
      let (code, prefix) = uriPrefixes.enumerated().filter({ uri.hasPrefix($0.element) }).max(by: {
        $0.element.count < $1.element.count
      })
    else { return nil }
    return NFCNDEFPayload(
      format: .nfcWellKnown, type: uriType, identifier: Data(),
      payload: Data([UInt8(code)] + uri.utf8.dropFirst(prefix.count)))
  }

  /// A URI record.
  open class func wellKnownTypeURIPayload(url: URL) -> NFCNDEFPayload? {
    wellKnownTypeURIPayload(string: url.absoluteString)
  }

  /// A text record, in UTF-16 with the locale's language. Nil if the locale has none.
  open class func wellKnownTypeTextPayload(string text: String, locale: Locale) -> NFCNDEFPayload? {
    let language = Data(locale.identifier.prefix(while: \.isLetter).utf8)
    guard (1...Int(languageLengthMask)).contains(language.count), let encoded = text.data(using: .utf16) else {
      return nil
    }
    return NFCNDEFPayload(
      format: .nfcWellKnown, type: textType, identifier: Data(),
      payload: [isUTF16 | UInt8(language.count)] + language + encoded)
  }

  /// The name that iOS 13 first gave `wellKnownTypeTextPayload(string:locale:)`.
  open class func wellKnowTypeTextPayload(string text: String, locale: Locale) -> NFCNDEFPayload? {
    wellKnownTypeTextPayload(string: text, locale: locale)
  }

  /// Its URI, if it is a URI record.
  open func wellKnownTypeURIPayload() -> URL? {
    guard typeNameFormat == .nfcWellKnown, type == Self.uriType, let code = payload.first,
      let rest = String(data: payload.dropFirst(), encoding: .utf8)
    else { return nil }
    return URL(string: (Self.uriPrefixes.dropFirst(Int(code)).first ?? "") + rest)
  }

  /// Its text and language, if it is a text record.
  open func wellKnownTypeTextPayload() -> (String?, Locale?) {
    guard typeNameFormat == .nfcWellKnown, type == Self.textType, let status = payload.first,
      case let length = Int(status & Self.languageLengthMask), length < payload.count,
      let text = String(data: payload.dropFirst(1 + length), encoding: status & Self.isUTF16 == 0 ? .utf8 : .utf16)
    else { return (nil, nil) }
    return (text, Locale(identifier: String(decoding: payload.dropFirst().prefix(length), as: UTF8.self)))
  }

  /// The records that it is written as, each with whether another goes on with its payload.
  var chunks: [(record: NFCNDEFPayload, continues: Bool)] {
    guard chunkSize > 0, payload.count > chunkSize else { return [(self, false)] }
    return stride(from: 0, to: payload.count, by: chunkSize).map { start in
      let piece = payload.dropFirst(start).prefix(chunkSize)
      let record =
        start == 0
        ? NFCNDEFPayload(format: typeNameFormat, type: type, identifier: identifier, payload: piece)
        : NFCNDEFPayload(format: .unchanged, type: Data(), identifier: Data(), payload: piece)
      return (record, start + chunkSize < payload.count)
    }
  }
}
