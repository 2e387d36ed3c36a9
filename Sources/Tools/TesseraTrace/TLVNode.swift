import TesseraISO7816

/// A BER-TLV data object with the name of its tag, and either its value or the objects in it.
struct TLVNode: Encodable {
  private enum CodingKeys: CodingKey {
    case tag, name, value, children
  }

  private static let depthLimit: Int = 12

  let tag: String
  let name: String?
  private(set) var bytes: [UInt8] = []
  /// The bytes in hex. Nil if it has children.
  private var value: String?
  private(set) var children: [TLVNode]?

  /// Nil if the bytes are not a row of data objects.
  static func tree(of bytes: [UInt8]) -> [TLVNode]? {
    guard let objects = try? TLV.parse(bytes), !objects.isEmpty else { return nil }
    // A small number among zeros parses as padding and an empty object.
    guard bytes.first != 0 || objects.contains(where: { !$0.value.isEmpty }) else { return nil }
    return objects.map { TLVNode($0, parent: nil, depth: 0) }
  }

  private init(_ object: TLV, parent: TLV.Tag?, depth: Int) {
    tag = object.tag.description
    name = parent.flatMap { Self.namesInside[$0]?[object.tag] } ?? Self.names[object.tag]
    // PIV nests objects in the primitive 53, and puts opaque values under constructed tags inside it.
    let isNested: Bool = parent != Self.pivObject && (object.tag.isConstructed || object.tag == Self.pivObject)
    if isNested, depth < Self.depthLimit, let objects = try? object.children,
      objects.isEmpty == object.value.isEmpty
    {
      children = objects.map { TLVNode($0, parent: object.tag, depth: depth + 1) }
    } else {
      bytes = object.value
      value = bytes.hex
    }
  }

  /// Hex, shortened if it is long, and as text too if it reads as text.
  static func summary(of bytes: [UInt8]) -> String {
    guard bytes.count <= 40 else { return "\(bytes.prefix(24).hex)... (\(bytes.count) bytes)" }
    let isText: Bool = bytes.count >= 4 && bytes.allSatisfy { (0x20...0x7E).contains($0) }
    return bytes.hex + (isText ? " \"\(String(decoding: bytes, as: UTF8.self))\"" : "")
  }

  private static let pivObject: TLV.Tag = 0x53

  private static let names: [TLV.Tag: String] = [
    0x4F: "AID", 0x50: "label", 0x53: "data object", 0x57: "track 2", 0x5A: "PAN", 0x5C: "tag list",
    0x61: "application template", 0x6F: "FCI", 0x70: "record", 0x77: "response template",
    0x79: "tag allocation authority",
    0x7C: "dynamic authentication", 0x7E: "discovery object", 0x82: "AIP", 0x83: "command template", 0x84: "DF name",
    0x87: "priority", 0x88: "directory file", 0x8C: "CDOL1", 0x8D: "CDOL2", 0x8E: "CVM list", 0x94: "AFL",
    0xA5: "proprietary", 0xC4: "load file", 0xC5: "privileges", 0xCC: "security domain", 0xCE: "version",
    0xE3: "registry entry", 0x5F20: "cardholder name", 0x5F24: "expiry date", 0x5F28: "issuer country",
    0x5F2D: "languages", 0x5F34: "PAN sequence number", 0x7F49: "public key", 0x9F07: "usage control",
    0x9F10: "issuer application data", 0x9F12: "preferred name", 0x9F13: "last online ATC", 0x9F17: "PIN tries left",
    0x9F26: "cryptogram", 0x9F27: "cryptogram information", 0x9F36: "ATC", 0x9F38: "PDOL", 0x9F4D: "log entry",
    0x9F4F: "log format", 0x9F65: "longest command data", 0x9F70: "life cycle state", 0x9F7F: "CPLC",
    0xBF0C: "issuer discretionary data",
  ]

  /// Tags that mean something else inside a template.
  private static let namesInside: [TLV.Tag: [TLV.Tag: String]] = [
    pivObject: [
      0x30: "FASC-N", 0x34: "GUID", 0x35: "expiry date", 0x3E: "issuer signature", 0x70: "certificate",
      0x71: "certificate information", 0xFE: "error detection code",
    ],
    0x7C: [0x80: "witness", 0x81: "challenge", 0x82: "response", 0x85: "peer's public key"],
    0x7F49: [0x81: "modulus", 0x82: "exponent", 0x86: "point"],
    0xE3: [0x84: "module"],
  ]
}
