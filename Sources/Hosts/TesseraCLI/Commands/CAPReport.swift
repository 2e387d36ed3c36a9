import Tessera

/// What `tessera inspect` says of a Java Card load file.
struct CAPReport: Report {
  struct Package: Encodable {
    let aid: String
    let version: String

    init(_ package: CAPFile.Package) {
      aid = package.aid.description
      version = package.version.description
    }
  }

  let kind: String = "capFile"
  let packageAID: String
  let version: String
  let format: String
  let isExtended: Bool
  let usesInt: Bool
  let applets: [String]
  let imports: [Package]
  let classCount: Int
  let codeBytes: Int
  let staticBytes: Int
  let methods: [DisassembledMethod]?

  init(_ file: CAPFile, showsCode: Bool) {
    packageAID = file.header.identity.aid.description
    version = file.header.identity.version.description
    format = file.header.format.description
    isExtended = file.header.flags.contains(.extended)
    usesInt = file.header.flags.contains(.usesInt)
    applets = file.applets.map(\.aid.description)
    imports = file.imports.map(Package.init)
    classCount = file.classes.count
    codeBytes = file.blocks.reduce(0) { $0 + $1.bytes.count }
    staticBytes = file.statics.size
    methods = showsCode ? DisassembledMethod.all(in: file) : nil
  }

  var lines: [String] {
    let rows: [(String, String?)] = [
      ("version", version), ("CAP format", format + (isExtended ? ", extended" : "")),
      ("needs", usesInt ? "the int type" : nil), ("classes", "\(classCount)"), ("code", counted(codeBytes, "byte")),
      ("statics", counted(staticBytes, "byte")),
    ]
    return section(
      "Java Card \(applets.isEmpty ? "library" : "package") \(packageAID)",
      rows + applets.map { ("applet", $0) } + imports.map { ("imports", "\($0.aid) \($0.version)") })
      + (methods ?? []).flatMap { [""] + $0.lines }
  }
}
