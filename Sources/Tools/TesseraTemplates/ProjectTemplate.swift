import FoundationEssentials
import TesseraISO7816
import TesseraPlugins
import TesseraProducts
import TesseraRuntime
import TesseraStorage
import TesseraSupport

/// Writes a new applet project from the SDK's templates.
package struct ProjectTemplate {
  package enum Language: String, CaseIterable {
    case c
    case swift
    case rust
    case java

    /// What a project gets beside its template: from where in the SDK, to where in the project.
    fileprivate var libraries: [(source: String, target: String)] {
      switch self {
      case .c: [("C", "sdk")]
      case .swift: [("C", "sdk/CTesseraABI"), ("Swift", "sdk/AppletKit"), ("ISO7816", "sdk/TesseraISO7816")]
      case .rust: [("Rust", "sdk")]
      case .java: [("Java/tessera/annotations", "sdk")]
      }
    }
  }

  // As the templates spell them.
  private static let sampleAID: AID = "F00000000101"
  private static let sampleUUID: String = "7E55E7A0-0000-4000-8000-0000000000FF"

  private let language: Language
  /// Where one text starts with another, the longer comes first.
  private let replacements: [(old: String, new: String)]

  /// - Parameters:
  ///   - language: The applet's.
  ///   - aid: That of the applet's module and instance. With none, it is the one that the docs use.
  package init(_ language: Language, aid: AID?) throws(TesseraError) {
    let (old, new) = (Self.sampleAID, aid ?? Self.sampleAID)
    if let builtIn = SecureElement(seed: 0).instances.first(where: { $0.aid == new }) {
      throw .invalid(.wrongArguments, "every card has an applet with the AID \(new): the \(builtIn.module.name)")
    }
    func length(_ aid: AID) -> String { [UInt8(aid.bytes.count)].hex }
    self.language = language
    replacements = [
      (Self.sampleUUID, UUID().uuidString),
      ("TESSERA_VERSION", Release.version),
      ("\(length(old)) \(old)", "\(length(new)) \(new)"),
      ("\(length(old))\(old)", "\(length(new))\(new)"),
      ("\(old)", "\(new)"),
      (Self.packageAID(for: old), Self.packageAID(for: new)),
    ]
  }

  /// The folder must be new or empty, and is left so if the project cannot be written whole.
  package func write(to folder: String) throws(TesseraError) {
    let sdk = try Self.findSDK()
    guard !Path.exists(folder) || (try? Path.names(in: folder)) == [] else {
      throw TesseraError(.fileExists, "\(folder): it exists, and is not an empty folder", detail: .pathInUse)
    }
    guard !Path.exists(folder) else {
      do { return try fill(folder, from: sdk) } catch {
        Path.emptyFolder(folder)
        throw error
      }
    }
    // A new folder is filled under another name, so that not even a kill leaves part of it.
    let parent = Path.folderPrefix(of: String(folder.reversed().drop { $0 == "/" }.reversed()))
    try Path.makeFolders(parent)
    let draft = try PrivateFolder(in: parent)
    defer { withExtendedLifetime(draft) {} }
    do { try fill(draft.path + "/project", from: sdk) } catch { throw error.at(folder) }
    try Path.move(draft.path + "/project", to: folder)
  }

  private func fill(_ folder: String, from sdk: String) throws(TesseraError) {
    for template in [language.rawValue, "common"] {
      try Self.copy("\(sdk)/Templates/\(template)", to: folder) { Self.replacing(replacements[...], in: $0) }
    }
    for (source, target) in language.libraries { try Self.copy("\(sdk)/\(source)", to: "\(folder)/\(target)") { $0 } }
    // The Makefile runs this link, so that no path has to be spelled in make's syntax.
    try Path.makeLink(at: folder + "/.tessera", to: "\(Library.homeFolder ?? "")/tessera")
    if language == .java, let jars = Path.resolve("\(Library.homeFolder ?? "")/../../share/tessera/maven") {
      try Path.makeLink(at: folder + "/.tessera-maven", to: jars)
    }
  }

  /// The AID without its last byte, or with one more if that would be too short.
  private static func packageAID(for aid: AID) -> String {
    ((try? AID(bytes: aid.bytes.dropLast()))?.bytes ?? aid.bytes + [0]).hex
  }

  /// What one replacement has put in is not searched again.
  private static func replacing(_ pairs: ArraySlice<(old: String, new: String)>, in text: String) -> String {
    guard let (old, new) = pairs.first else { return text }
    return text.split(separator: old, omittingEmptySubsequences: false)
      .map { replacing(pairs.dropFirst(), in: String($0)) }.joined(separator: new)
  }

  /// A file that is there already stays, so a language's own takes the place of a common one.
  private static func copy(_ source: String, to target: String, edit: (String) -> String) throws(TesseraError) {
    guard let names = try? Path.names(in: source) else {
      guard !Path.exists(target) else { return }
      let text = edit(try TextFile(path: source, kind: "template").text)
      return try OutputFile.save(Array(text.utf8), to: target, kind: .new)
    }
    try Path.makeFolders(target)
    for name in names where !name.hasPrefix(".") {
      // Under its real name, a template's list of ignored files would apply to the SDK itself.
      try copy("\(source)/\(name)", to: "\(target)/\(name == "gitignore" ? ".gitignore" : name)", edit: edit)
    }
  }

  /// Beside the program where it is installed, and else in the checkout that it was built from.
  private static func findSDK() throws(TesseraError) -> String {
    let checkout = #filePath.split(separator: "/", omittingEmptySubsequences: false).dropLast(4).joined(separator: "/")
    let home = Library.homeFolder ?? "."
    let candidates = [home + "/SDK", home + "/../../../SDK", checkout + "/SDK"]
    guard let sdk = candidates.first(where: { Path.exists($0 + "/Templates") }) else {
      throw TesseraError(.unreadableFile, "the templates are missing: there is no \(home)/SDK/Templates")
    }
    return sdk
  }
}
