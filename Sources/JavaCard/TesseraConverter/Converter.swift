import TesseraCAP
import TesseraISO7816
import TesseraSupport
import TesseraVerifier

/// Turns class files into a CAP file and export files. A compact file holds one Java package, and an extended one several.
///
/// It numbers the classes and their members, decodes each method, infers its widths and translates it, evaluates the static
/// initializers, lays it all out and verifies it. After a problem it goes on to the end of that step, so that one run shows them all.
package struct Converter {
  package struct Output {
    package struct Export {
      /// With dots.
      package let packageName: String
      package let contents: [UInt8]
      /// Whether its version is a later one, and was numbered and checked without an earlier version's export file.
      package let mayHaveNewTokens: Bool
    }

    package let capFile: [UInt8]
    package let parsed: CAPFile
    /// For each package that has something which another file could import.
    package let exports: [Export]
    /// These three have dots. The imports are in the order of the file's.
    package let packageNames: [String]
    package let applets: [(name: String, aid: AID)]
    package let importNames: [String]
    package let hasLines: Bool
  }

  package typealias File = (name: String, contents: [UInt8])
  package typealias Resource = (id: UInt16, contents: [UInt8])
  typealias Export = (path: String, export: ExportFile)

  package static let usualTarget: JavaCardVersion = .v305
  /// The first entry of every CAP file that it writes.
  package static let manifest: [UInt8] = Array("Manifest-Version: 1.0\r\nCreated-By: Tessera\r\n\r\n".utf8)

  /// The file's. In the compact format, that is its package's too.
  package let identity: CAPFile.Package
  /// With dots. With none, the file holds every package of the input.
  package var packageNames: [String] = []
  package var isExtended: Bool = false
  /// Those of an extended file that other files can import, by their names with dots.
  package var publicPackages: [(name: String, identity: CAPFile.Package)] = []
  package var applets: [(name: String, aid: AID)] = []
  /// Whether it has no applets, even if some of its classes could be ones.
  var isLibrary: Bool = false
  package var resources: [Resource] = []
  package var target: JavaCardVersion = usualTarget
  package var allowsInt: Bool = false
  package var hasDebug: Bool = false
  /// Whether other files will import it. Its CAP file then holds its export files too, for the next version to follow.
  package var isImported: Bool = false
  /// The export files of what the output is to replace.
  private var replaced: [File] = []
  /// The CAP file that the output is to replace, with the packages that others can import from that.
  private var replacedCAP: (path: String, packages: [CAPFile.Package])?

  package init(identity: CAPFile.Package) { self.identity = identity }

  /// Where Oracle's tools look for a package's export file, below a folder or in an archive.
  package static func exportPath(of packageName: String) -> String {
    "\(packageName.slashed)/javacard/\(Path.fileName(of: packageName.slashed)).exp"
  }

  package mutating func addResource(_ id: UInt16, at path: String) throws(TesseraError) {
    do throws(TesseraError) {
      let file = try RegularFile(path: path)
      guard file.size <= Self.resourceLimit else {
        throw .invalid(
          .overLimit, "it has \(file.size) bytes, and a resource has at most \(Self.resourceLimit); split it")
      }
      resources.append((id, try file.readAll()))
    } catch {
      throw error.at(path)
    }
  }

  /// Makes each package keep the tokens of the export file or CAP file at that path, if that is an earlier version of it.
  package mutating func follow(outputAt path: String) throws(TesseraError) {
    guard Path.isRegularFile(path) else { return }
    let bytes: [UInt8]
    do { bytes = try RegularFile(path: path).readAll() } catch { throw error.at(path) }
    if bytes.starts(with: ExportFile.signature) { return replaced.append((path, bytes)) }
    guard let header = try? CAPFile(bytes: bytes).header, header.flags.contains(.hasExports) else { return }
    replacedCAP = (path, header.packages)
    // A CAP file that does not hold its export file usually has that beside it.
    let found = try? InputFiles([path], endingIn: ".exp").found.map { (path, $0.contents) }
    let beside = path.dropLast(".cap".count) + ".exp"
    if let found { replaced += found } else if beside != path { try follow(outputAt: String(beside)) }
  }

  /// The paths are files, folders or jars. It throws ``Problems`` or a `TesseraError`.
  package func convert(classesAt paths: [String], importing exportPaths: [String]) throws -> Output {
    try convert(InputFiles(paths, endingIn: ".class").found, importing: InputFiles(exportPaths, endingIn: ".exp").found)
  }

  package func convert(_ classFiles: [File], importing exportFiles: [File]) throws -> Output {
    try checkOptions()
    var problems = Problems()
    let read = classFiles.compactMap { file in problems.gather(at: file.name) { try ClassFile(file.contents) } }
    func parse(_ files: [File]) -> [Export] {
      files.compactMap { file in problems.gather(at: file.name) { (file.name, try ExportFile(file.contents)) } }
    }
    let (imported, outputs) = (parse(exportFiles), parse(replaced))
    try problems.check()
    let files = try chosenClasses(among: read)
    var packages = packages(of: files, replacing: outputs, imported: imported)
    if let replacedCAP {
      for package in packages { try package.earlier?.checkKnown(replacedCAP.packages, at: replacedCAP.path) }
    }
    let names = Set(packages.map(\.name))
    let path = ClassPath(
      packageNames: names, target: target,
      exports: try Self.distinct(imported.map(\.export).filter { !names.contains($0.name) }))
    let place = packages.map(\.name.dotted).joined(separator: ", ")

    let classes = try numberClasses(files, of: packages, path: path)
    let applets = try Problem.at(place) {
      isLibrary ? [] : try Applets.find(self.applets, among: classes, packageAID: identity.aid)
    }
    for index in packages.indices { packages[index].chooseExports(among: classes, applets: applets.map(\.name)) }
    if isExtended { try checkExports(of: packages, hasApplets: !applets.isEmpty) }
    var (linked, usesInt) = try translate(classes, of: packages, isLibrary: applets.isEmpty, path: path)

    return try Problem.at(place) {
      try linked.layOut()
      let name = applets.first?.name.packagePart ?? packages[0].name
      let archive = Archive(
        package: linked, name: name, identity: identity, applets: applets, resources: resources, usesInt: usesInt,
        hasDebug: hasDebug)
      var entries = try archive.files()
      try checkAIDs(of: applets.map(\.aid), imports: path.imports)
      var exports: [Output.Export] = []
      for package in packages {
        let export = package.exportFile(among: packages, path, allowsInt: allowsInt)
        try package.earlier?.check(export.map(ExportFile.init)?.classes ?? [], of: package.name)
        guard let export else { continue }
        let isFirstKnown = package.earlier?.isEmpty != false
        if isImported || !isFirstKnown { entries.append((package.exportPath, export)) }
        let mayHaveNewTokens = isFirstKnown && package.identity?.version.minor != 0
        exports.append(.init(packageName: package.name.dotted, contents: export, mayHaveNewTokens: mayHaveNewTokens))
      }
      let capFile = zipArchive(of: entries)
      return Output(
        capFile: capFile, parsed: try verified(capFile, linked, name: name), exports: exports,
        packageNames: packages.map(\.name.dotted), applets: applets.map { ($0.name.dotted, $0.aid) },
        importNames: path.imports.map(\.name.dotted),
        hasLines: files.contains { $0.methods.contains { $0.code?.lines.isEmpty == false } })
    }
  }

  private func checkExports(of packages: [OwnPackage], hasApplets: Bool) throws(Problem) {
    if let package = packages.first(where: { $0.identity != nil && $0.exported.isEmpty }) {
      let lack = package.isLibrary ? "no public class" : "applets and no public shareable interface"
      throw Problem("\(package.name.dotted) has \(lack), so it has nothing to export; leave it out of --public")
    }
    guard hasApplets || !publicPackages.isEmpty else {
      throw Problem("the file has no applet and no public package, so nothing could use it; give --public")
    }
  }

  /// The result has yet to be laid out.
  ///
  /// - Parameter isLibrary: Whether the file has no applets.
  private func translate(_ classes: [OwnClass], of packages: [OwnPackage], isLibrary: Bool, path: ClassPath) throws
    -> (LinkedPackage, usesInt: Bool)
  {
    var problems = Problems()
    var usesInt = false
    var bodies: [String: [MethodBody]] = [:]
    for own in classes {
      let checked = Declarations(own, among: packages, path: path, allowsInt: allowsInt, &problems)
      bodies[own.file.name] = checked.bodies
      usesInt = usesInt || checked.usesInt
    }

    let pool = ConstantPool(for: classes.flatMap { bodies[$0.file.name] ?? [] }, path: path)
    var initializers = StaticInitializers(classes.map(\.file), path: path)
    var methods: [String: [ConvertedMethod]] = [:]
    for own in classes {
      problems.gather(at: own.file.sourcePath) { try initializers.initialize(own.file.name) }
      guard !own.type.isInterface else { continue }
      methods[own.file.name] = own.methods.compactMap { member in
        let body = bodies[own.file.name]?.first { $0.member.name == member.name && $0.member.type == member.type }
        guard body != nil || member.access.contains(.abstract) else { return nil }
        return problems.gather(at: own.file.place(of: member)) {
          try body.map { try ConvertedMethod($0, allowsInt: allowsInt, path: path, pool: pool) }
            ?? ConvertedMethod(abstract: member)
        }
      }
    }
    try problems.check()

    let statics = try Problem.at(packages[0].name.dotted) {
      try StaticLayout(classes, initializers, isLibrary: isLibrary)
    }
    let linked = LinkedPackage(
      packages: packages, classes: classes, methods: methods, statics: statics, pool: pool.entries, path: path,
      format: target.hasNewFormats ? 3 : (hasDebug ? 2 : 1), isExtended: isExtended)
    return (linked, usesInt || methods.values.joined().contains(where: \.usesInt))
  }

  /// Class files that were compiled against other versions of each other can be ill typed, and so can those of other tools.
  private func verified(_ archive: [UInt8], _ linked: LinkedPackage, name: String) throws -> CAPFile {
    let path = linked.path
    let file = try CAPFile(bytes: archive)
    // An error has names and lines, whether or not the output has.
    let symbols =
      hasDebug ? archive : (try? linked.debugComponent()).map { zipArchive(of: [(Symbols.overflowEntry, $0)]) }
    let code = PackageCode(file, name: name.dotted, symbolSource: symbols ?? [])
    do {
      let source = ImportingFile(code, imports: path.imports.map { .declared(classNames: $0.classNames) })
      try Verifier(source, declaration: path.declaration(of:)).verifyFile()
    } catch {
      throw Problem("the verifier refuses its code: \(error.reason)")
    }
    return file
  }
}
