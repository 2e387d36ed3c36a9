import TesseraISO7816

/// The Java Card API: its packages and classes as `tokens.txt` numbers them, bound to their Swift.
///
/// A method with no Swift links all the same, and a call of it fails by name.
struct API: Sendable {
  static let shared: API = API(TokenTable())

  /// What CAP files can import.
  let packages: [AID: ExportedPackage]
  /// The names of the standard packages that they cannot.
  let absentPackages: [AID: String]
  /// For those that are part of Java Card, the minor version in each platform.
  let minorVersions: [AID: [Int?]]

  /// By the package's number, and then by token.
  private let classes: [[JavaClass?]]
  private let arena: Arena
  private let names: [ClassID: String]

  private init(_ table: TokenTable) {
    var builder = APIBuilder(table)
    var classes = [[JavaClass?]](repeating: [], count: 256)
    var names: [ClassID: String] = [:]
    var packages: [AID: ExportedPackage] = [:]
    for package in table.packages {
      var exported: [Int: ExportedPackage.Class] = [:]
      for row in package.classes {
        let built = builder.build(row)
        exported[row.token] = built
        names[row.id] = row.name
        classes[package.number] += repeatElement(nil, count: row.token - classes[package.number].count) + [built.type]
      }
      guard let identity = package.identity else { continue }
      packages[identity.aid] = ExportedPackage(name: package.name, identity: identity, classes: exported)
    }
    self.classes = classes
    self.names = names
    arena = builder.arena
    self.packages = packages
    let versioned = table.packages.filter { !$0.minorVersions.isEmpty }
    minorVersions = Dictionary(
      uniqueKeysWithValues: versioned.compactMap { row in row.identity.map { ($0.aid, row.minorVersions) } })
    absentPackages = table.absentPackages
  }

  @inline(__always) func find(_ id: ClassID) -> JavaClass? {
    let (package, token) = (Int(id.index >> 8), Int(id.index & 0xFF))
    return token < classes[package].count ? classes[package][token] : nil
  }

  /// One of those that the machine names in its own code.
  @inline(__always) subscript(id: ClassID) -> JavaClass {
    guard let type = find(id) else { preconditionFailure("the table of tokens has no class \(id)") }
    return type
  }

  func name(of id: ClassID) -> String { names[id] ?? "a class that is gone" }

  /// The name of one of the cells that a class keeps for itself.
  func name(ofCell cell: Int, in id: ClassID) -> String? {
    names[id].flatMap { NativeClass.all[$0] }?.cells.dropFirst(cell).first
  }
}
