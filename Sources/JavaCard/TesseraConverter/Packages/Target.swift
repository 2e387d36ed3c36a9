import TesseraJavaCard
import TesseraRuntime

/// The version of Java Card that a package is converted for.
package typealias Target = JavaCardVersion

extension Target {
  package static let usual: Target = .v305

  /// The packages that the machine has, as far as this version has them.
  ///
  /// GlobalPlatform's API and our own do not go by Java Card's version, so they are whole.
  var api: [ExportFile] {
    let table = TokenTable().packages
    var minors: [String: Int] = [:]
    for package in table {
      minors[package.name] =
        package.minorVersions.isEmpty ? package.identity?.version.minor : package.minorVersions[column]
    }
    let rows = Dictionary(uniqueKeysWithValues: table.flatMap(\.classes).map { ($0.name, $0) })
    return table.compactMap { package in
      guard let identity = package.identity, let minor = minors[package.name] else { return nil }
      var file = ExportFile(
        name: package.name.slashed,
        identity: CAPFile.Package(
          version: CAPFile.Version(major: identity.version.major, minor: minor), aid: identity.aid),
        isLibrary: true, classes: package.classes.filter { $0.since <= minor }.map { Self.build($0, rows, minors) })
      file.takesLowestVersion = package.minorVersions.isEmpty
      return file
    }
  }

  /// The rows of `constants.txt`, by class.
  private static let constants: [String: [JavaClass.Member]] = {
    var all: [String: [JavaClass.Member]] = [:]
    var owner = ""
    for line in String(decoding: PackageResources.constants_txt, as: UTF8.self).split(separator: "\n")
    where line.first != "#" {
      let words = line.split(separator: " ").map(String.init)
      guard words.count > 1 else {
        owner = words[0].slashed
        continue
      }
      all[owner, default: []].append(
        JavaClass.Member(
          name: words[0], type: words[1], access: [.public, .static, .final], constant: Int(words[2]), owner: owner,
          since: words.count > 3 ? Int(words[3]) ?? 0 : 0))
    }
    return all
  }()

  private static func build(_ row: TokenTable.Class, _ rows: [String: TokenTable.Class], _ minors: [String: Int])
    -> JavaClass
  {
    let name = row.name.slashed
    let minor = minors[name.packagePart.dotted] ?? 0
    let parents = row.supertypes.compactMap { rows[$0] }.map { build($0, rows, minors) }
    func members(_ rows: [TokenTable.Member], _ access: Access) -> [JavaClass.Member] {
      rows.filter { $0.since <= minor }.map { member in
        var all = access.subtracting(member.name == "<init>" ? .static : [])
        all.insert(member.modifiers.contains("protected") ? .protected : .public)
        if member.modifiers.contains("final") { all.insert(.final) }
        if member.modifiers.contains("abstract") { all.insert(.abstract) }
        return JavaClass.Member(
          name: member.name, type: member.type, access: all, token: member.token, owner: name, since: member.since,
          throwsOwner: member.modifiers.contains("throws"))
      }
    }

    var built = JavaClass(name: name, access: .public, token: row.token, since: row.since)
    if row.isAbstract { built.access.insert(.abstract) }
    if row.isInterface { built.access.insert(.interface) }
    if row.isFinal { built.access.insert(.final) }
    let superclass = parents.first { !$0.isInterface }
    built.ancestors = superclass.map { [$0.name] + $0.ancestors } ?? (row.isInterface ? [JavaClass.object] : [])
    built.interfaces = parents.filter(\.isInterface).map(\.name) + (superclass?.interfaces ?? [])
    built.fields = constants[name, default: []].filter { $0.since <= minor }
    built.directMethods = members(row.staticMethods, .static)
    let own = members(row.methods, row.isInterface ? .abstract : [])
    let inherited = (superclass?.virtualMethods ?? []).filter { method in
      !own.contains { $0.matches(method.name, method.type) }
    }
    built.virtualMethods = inherited + own
    return built
  }
}
