import TesseraCAP
import TesseraISO7816

/// Finds a package's applets, and gives each its AID.
enum Applets {
  private static let installType: String = "([BSB)V"
  static let superclass: String = "javacard/framework/Applet"

  /// With none named, each class that could be one is, and their AIDs count on from the package's: 01, 02 and so on.
  static func find(_ named: [(name: String, aid: AID)], among classes: [OwnClass], packageAID: AID) throws(Problem)
    -> [(name: String, aid: AID)]
  {
    let possible = classes.filter(isApplet).map(\.file.name).sorted()
    var applets: [(name: String, aid: AID)] = []
    for (name, aid) in named {
      let matches = classes.filter { $0.file.name.dotted == name || $0.file.name.hasSuffix("/" + name) }
      guard matches.count < 2 else {
        throw Problem("\(name) may be \(matches.map(\.file.name.dotted).joined(separator: " or ")); give its full name")
      }
      guard let own = matches.first else {
        throw Problem(
          "the package has no class \(name); its applets are: \(possible.map(\.dotted).joined(separator: ", "))")
      }
      guard isApplet(own) else { throw notAnApplet(own) }
      applets.append((own.file.name, aid))
    }
    for name in named.isEmpty ? possible : [] {
      guard let aid = try? AID(bytes: packageAID.bytes + [UInt8(clamping: applets.count + 1)]) else {
        throw Problem("the package's AID leaves no byte for its applet's; give that with --applet")
      }
      applets.append((name, aid))
    }
    try limit(applets.count, to: Int(UInt8.max), "applets", cure: "move some to another file")
    // One that lacks only its install is most likely meant to be an applet, and not part of a library.
    if applets.isEmpty, let own = classes.first(where: extendsApplet) { throw notAnApplet(own) }

    for (position, (name, aid)) in applets.enumerated() {
      guard aid.suitsApplet(of: packageAID) else {
        throw Problem(
          "the AID of \(name.dotted) must start with the first \(AID.ridLength) bytes of the package's, and differ from it"
        )
      }
      guard !applets[..<position].contains(where: { $0.aid == aid || $0.name == name }) else {
        throw Problem("\(name.dotted) or its AID \(aid) is given twice")
      }
    }
    return applets
  }

  static func install(of applet: String) -> Member.Reference {
    Member(name: "install", type: installType, access: .static, owner: applet).reference
  }

  private static func extendsApplet(_ own: OwnClass) -> Bool {
    own.type.ancestors.contains(superclass) && !own.type.access.contains(.abstract)
  }

  private static func isApplet(_ own: OwnClass) -> Bool {
    extendsApplet(own) && own.type.method("install", installType)?.isStatic == true
  }

  private static func notAnApplet(_ own: OwnClass) -> Problem {
    Problem(
      "\(own.file.name.dotted) is no applet; an applet extends Applet, and declares its own public static void install(byte[] parameters, short offset, byte length)"
    )
  }
}
