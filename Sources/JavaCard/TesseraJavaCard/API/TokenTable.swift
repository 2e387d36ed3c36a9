import TesseraISO7816

/// The rows of `tokens.txt`, which says what they mean. It is our own file, so a mistake in it is a trap.
package struct TokenTable {
  package struct Package {
    let number: Int
    package let name: String
    /// Nil for our own, which no file can import.
    package let identity: CAPFile.Package?
    /// In each platform from 2.2.2 on. Empty for a package that is no part of Java Card.
    package let minorVersions: [Int?]
    package var classes: [Class] = []
  }

  package struct Class {
    let id: ClassID
    package let token: Int
    /// With its package.
    package let name: String
    let kind: JavaClass.Kind
    package let supertypes: [String]
    /// The minor version of the package that added it, or 0.
    package let since: Int
    package let isFinal: Bool
    package var staticMethods: [Member] = []
    package var methods: [Member] = []

    package var isInterface: Bool { kind == .interface || kind == .shareableInterface }
    package var isAbstract: Bool { kind != .concrete }
  }

  package struct Member {
    package var token: Int
    package let name: String
    /// As in a class file, such as `([BSB)V`.
    package let type: String
    /// The minor version of the package that added it to its class, or 0.
    package let since: Int
    package let modifiers: [String]

    /// The cells of its parameters, without `this`, and of its result.
    var cells: (parameters: Int, result: Int) {
      var counts = [0]
      var rest = type.utf8.dropFirst()
      while let first = rest.first {
        rest = rest.drop { $0 == UInt8(ascii: "[") }
        rest = rest.first == UInt8(ascii: "L") ? rest.drop { $0 != UInt8(ascii: ";") }.dropFirst() : rest.dropFirst()
        switch first {
        case UInt8(ascii: ")"): counts.append(0)
        case UInt8(ascii: "V"): break
        default: counts[counts.count - 1] += first == UInt8(ascii: "I") ? 2 : 1
        }
      }
      return (counts[0], counts[1])
    }
  }

  private static let kinds: [String: JavaClass.Kind] = [
    "class": .concrete, "abstract": .abstract, "interface": .interface, "shareable": .shareableInterface,
  ]

  package private(set) var packages: [Package] = []
  private(set) var absentPackages: [AID: String] = [:]

  package init() {
    for line in PackageResources.tokens_txt.split(separator: UInt8(ascii: "\n")) where line.first != UInt8(ascii: "#") {
      add(line.split(separator: UInt8(ascii: " ")).map { String(decoding: $0, as: UTF8.self) })
    }
  }

  private mutating func add(_ words: [String]) {
    let number = Int(words[1]) ?? 0
    let last = packages.count - 1
    switch words[0] {
    case "package":
      let version = words[4].split(separator: ".").compactMap { Int($0) }
      let identity = (try? AID(hex: words[3])).map {
        CAPFile.Package(version: CAPFile.Version(major: version[0], minor: version[1]), aid: $0)
      }
      packages.append(
        Package(number: number, name: words[2], identity: identity, minorVersions: words[5...].map { Int($0) }))
    case "absent": if let aid = try? AID(hex: words[2]) { absentPackages[aid] = words[1] }
    case "static", "method":
      let opening = words[2].utf8.firstIndex(of: UInt8(ascii: "(")) ?? words[2].endIndex
      let member = Member(
        token: number, name: String(words[2][..<opening]), type: String(words[2][opening...]),
        since: words.count > 3 ? Int(words[3]) ?? 0 : 0, modifiers: Array(words[3...]))
      let owner = packages[last].classes.count - 1
      if words[0] == "static" {
        packages[last].classes[owner].staticMethods.append(member)
      } else {
        packages[last].classes[owner].methods.append(member)
      }
    default:
      guard let kind = Self.kinds[words[0]] else { preconditionFailure("the table of tokens has no kind \(words[0])") }
      let row = Class(
        id: ClassID(package: packages[last].number, token: number), token: number,
        name: "\(packages[last].name).\(words[2])", kind: kind,
        supertypes: words[3...].filter { $0.utf8.contains(UInt8(ascii: ".")) },
        since: words[3...].compactMap { Int($0) }.first ?? 0, isFinal: words.last == "final")
      packages[last].classes.append(row)
    }
  }
}
