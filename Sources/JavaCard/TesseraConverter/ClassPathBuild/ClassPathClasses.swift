import TesseraCAP
import TesseraISO7816
import TesseraSupport

/// The classes of a Java class path. They are read a package at a time, when one of them is first asked for.
package final class ClassPathClasses {
  struct Entry {
    let source: Converter.File
    let file: ClassFile
    /// The classes that its declarations and code name. A class that has given it only constants is not among them.
    let uses: Set<String>
    /// Whether its types and instructions are all of kinds that Java Card has.
    let isDecodable: Bool
  }

  private static let sizeLimit: Int = 16 << 20

  let api: APIDeclarations = APIDeclarations(for: .latest, withConstants: false)
  private let locate: (String) -> [String]
  private let apiPackages: Set<String>
  /// The folder or jar of each class that is known, by its name with slashes.
  private var homes: [String: String] = [:]
  private var asked: Set<String> = []
  private var jars: [String: ZipArchive] = [:]
  private var entries: [String: Entry] = [:]

  /// - Parameter locate: Gives the folders and jars that have a class or others of its package, in the order of search.
  package init(locate: @escaping (String) -> [String]) {
    self.locate = locate
    apiPackages = Set(api.packages.filter { $0.identity != nil }.map(\.name))
  }

  /// Whether the card has that class's package, or else cannot have it. A class path has only stubs of those.
  func isPlatform(_ name: String) -> Bool {
    name.hasPrefix("java/") || apiPackages.contains(name.packagePart)
      || AbsentPackage.named(name.packagePart.dotted)?.isFamily == false
  }

  /// The classes of a package that has been read.
  func names(in package: String) -> [String] { homes.keys.filter { $0.packagePart == package }.sorted() }

  /// Nil if the class path lacks it.
  func entry(_ name: String) throws -> Entry? {
    if let known = entries[name] { return known }
    if homes[name] == nil, asked.insert(name).inserted {
      for home in locate(name) {
        for found in try TesseraError.at(home, { try list(name.packagePart, in: home) }) where homes[found] == nil {
          homes[found] = home
        }
      }
    }
    guard let home = homes[name] else { return nil }
    let place = "\(home)/\(name).class"
    entries[name] = try TesseraError.at(place) { try Entry((place, read(name + ".class", in: home))) }
    return entries[name]
  }

  private func list(_ package: String, in home: String) throws -> [String] {
    let prefix = package.isEmpty ? "" : package + "/"
    let paths: [String]
    if Path.isFolder(home) {
      paths = ((try? Path.names(in: "\(home)/\(package)")) ?? []).map { prefix + $0 }
    } else {
      let jar = try jars[home] ?? ZipArchive(RegularFile(path: home).readAll())
      jars[home] = jar
      paths = jar.entries.map(\.name).filter { $0.packagePart == package }
    }
    // A name with a dot or a dash is no class's: a Mac has added the file, or it describes a package.
    return paths.filter { $0.hasSuffix(".class") }.map { String($0.dropLast(".class".count)) }
      .filter { !$0.contains(".") && !$0.contains("-") }
  }

  private func read(_ path: String, in home: String) throws -> [UInt8] {
    guard let jar = jars[home], let entry = jar.entries.first(where: { $0.name == path }) else {
      let file = try RegularFile(path: "\(home)/\(path)")
      try checkSize(file.size)
      return try file.readAll()
    }
    try checkSize(entry.size)
    return try jar.contents(of: entry)
  }

  private func checkSize(_ size: Int) throws(TesseraError) {
    guard size <= Self.sizeLimit else { throw .invalid(.overLimit, "it has more than \(Self.sizeLimit >> 20) MiB") }
  }
}

extension ClassPathClasses.Entry {
  /// What cannot be decoded is passed over here, and the converter reports it.
  fileprivate init(_ source: Converter.File) throws(TesseraError) {
    let file = try ClassFile(source.contents)
    var (types, isDecodable) = ((file.ancestors + file.interfaces).map(JavaType.object), true)
    for member in file.fields + file.methods where member.constant == nil || !member.access.contains(.final) {
      do {
        types += try JavaType.all(in: member.type)
        guard member.code != nil else { continue }
        let body = try MethodBody(member, of: file)
        types += body.operations.flatMap(\.declaredTypes) + body.operations.compactMap(\.namedClass)
        types += body.handlers.compactMap { $0.caught.map(JavaType.object) }
      } catch {
        isDecodable = false
      }
    }
    self.init(source: source, file: file, uses: Set(types.compactMap(\.className)), isDecodable: isDecodable)
  }
}

extension Operation {
  /// The class whose member it uses, or of which it makes an object.
  fileprivate var namedClass: JavaType? {
    switch self {
    case .getField(let member, _, _), .putField(let member, _, _), .invoke(_, let member, _):
      try? JavaType(className: member.owner)
    case .new(let name): .object(name)
    default: nil
    }
  }
}
