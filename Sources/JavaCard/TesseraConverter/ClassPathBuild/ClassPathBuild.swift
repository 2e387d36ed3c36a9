import TesseraCAP
import TesseraISO7816

/// Converts an applet that is given only as a class, with the settings that its build script would have had.
///
/// Each package gets a file of its own, a made-up AID, its names and lines, and `int` if it needs that. It is for the
/// earliest version of Java Card that has all its classes use, so that it loads on as many chips as it can.
package struct ClassPathBuild {
  package struct Output {
    /// The applet's AID in its file.
    package let module: AID
    /// In the order of loading, so the applet's own is last.
    package let files: [Converter.File]
    /// With dots.
    package let classNames: [String]
  }

  /// With slashes.
  private let applet: String
  private let classes: ClassPathClasses
  private let selection: ClassSelection

  /// - Parameter applet: With dots.
  package init(applet: String, among classes: ClassPathClasses) throws {
    (self.applet, self.classes) = (applet.slashed, classes)
    selection = try ClassSelection(applet: self.applet, among: classes) { _ in true }
  }

  /// All that the result depends on.
  package var input: [UInt8] {
    Array(applet.utf8) + selection.packages.flatMap(selection.entries).flatMap(\.source.contents)
  }

  /// A class that the applet does not use, such as a test's own applet, is left out if it cannot be converted.
  package func convert() throws -> Output {
    func convert(with extras: [String]) throws -> Output {
      try self.convert(ClassSelection(applet: applet, among: classes, admitting: extras.contains))
    }
    guard !selection.extras.isEmpty else { return try self.convert(selection) }
    if let whole = try? self.convert(selection) { return whole }
    let least = try convert(with: [])
    let sound = selection.extras.filter { (try? convert(with: [$0])) != nil }
    return sound.isEmpty ? least : (try? convert(with: sound)) ?? least
  }

  private func convert(_ selection: ClassSelection) throws -> Output {
    var waiting = selection.packages
    var (files, exports): ([Converter.File], [Converter.File]) = ([], [])
    var targets: [String: JavaCardVersion] = [:]
    while waiting.contains(applet.packagePart) {
      guard let ready = waiting.firstIndex(where: { selection.imports(of: $0).isDisjoint(with: waiting) }) else {
        throw Problem(
          "the packages \(waiting.map(\.dotted).joined(separator: ", ")) use each other in a circle, which only an extended CAP file allows; convert one, and load that"
        )
      }
      let package = waiting.remove(at: ready)
      var converter = try converter(for: package, in: selection)
      converter.target = selection.imports(of: package).compactMap { targets[$0] }.max() ?? .v221
      let output = try converter.convertForEarliestTarget(
        selection.entries(in: package).map(\.source), importing: exports)
      targets[package] = converter.target
      files.append((package.dotted + ".cap", output.capFile))
      exports += output.exports.map { ($0.packageName, $0.contents) }
    }
    return Output(
      module: try Self.moduleAID(of: applet), files: files, classNames: selection.chosen.keys.map(\.dotted).sorted())
  }

  private func converter(for package: String, in selection: ClassSelection) throws -> Converter {
    let version = CAPFile.Version(major: 1, minor: 0)
    var converter = Converter(identity: CAPFile.Package(version: version, aid: try Self.packageAID(of: package)))
    let names = selection.libraries.contains(package) ? [] : selection.entries(in: package).map(\.file.name)
    // The one that was asked for is named even if it is no applet, so that the converter says why.
    for name in try names.filter({ try $0 == applet || selection.isApplet($0) }) {
      converter.applets.append((name.dotted, try Self.moduleAID(of: name)))
    }
    converter.isLibrary = converter.applets.isEmpty
    (converter.allowsInt, converter.hasDebug) = (true, true)
    return converter
  }

  private static func packageAID(of package: String) throws -> AID {
    try AID(bytes: AID.placeholderRID + digest(of: package).suffix(6))
  }

  private static func moduleAID(of applet: String) throws -> AID {
    try AID(bytes: packageAID(of: applet.packagePart).bytes + digest(of: applet).suffix(4))
  }

  /// FNV-1a.
  private static func digest(of name: String) -> [UInt8] {
    let (basis, prime): (UInt64, UInt64) = (0xCBF2_9CE4_8422_2325, 0x100_0000_01B3)
    return name.utf8.reduce(basis) { ($0 ^ UInt64($1)) &* prime }.bigEndianBytes
  }
}

extension Converter {
  /// Raises the target until the classes convert. If they never do, the problems are those of the latest.
  fileprivate mutating func convertForEarliestTarget(_ files: [File], importing exports: [File]) throws -> Output {
    for later in JavaCardVersion.allCases where later > target {
      if let output = try? convert(files, importing: exports) { return output }
      target = later
    }
    return try convert(files, importing: exports)
  }
}
