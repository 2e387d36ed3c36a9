import TesseraCAP

/// Chooses the classes that go on a card with an applet, from a class path that has tests and their libraries too.
///
/// A package must come out the same whichever applet has led to it, since one card may get several. So beside what the
/// applet uses, a library has all its public classes, and any other package all its applets and shareable interfaces.
/// Of these, one that could not run on a card is left out.
struct ClassSelection {
  private let classes: ClassPathClasses
  /// By name.
  private(set) var chosen: [String: ClassPathClasses.Entry] = [:]
  /// The packages of which another uses more than shareable interfaces.
  private(set) var libraries: Set<String> = []
  /// Those that were added to complete a package, and not since another uses them.
  private(set) var extras: [String] = []

  /// - Parameter admits: Whether a class may be one of the extras.
  init(applet: String, among classes: ClassPathClasses, admitting admits: (String) -> Bool) throws {
    self.classes = classes
    guard try classes.entry(applet) != nil else { throw Problem("the class path has no folder or jar with that class") }
    chosen = try closure(of: applet).entries
    var completed: Set<String> = []
    while let package = packages.first(where: { !completed.contains($0) }) {
      completed.insert(package)
      if package != applet.packagePart, try isUsedAsLibrary(package) { libraries.insert(package) }
      for name in classes.names(in: package) where chosen[name] == nil && admits(name) {
        guard (try? belongs(name, isLibrary: libraries.contains(package))) == true,
          let (entries, isWhole) = try? closure(of: name), isWhole,
          entries.values.allSatisfy(\.isDecodable)
        else { continue }
        extras.append(name)
        chosen.merge(entries) { old, _ in old }
      }
    }
  }

  var packages: [String] { Set(chosen.keys.map(\.packagePart)).sorted() }

  func entries(in package: String) -> [ClassPathClasses.Entry] {
    chosen.filter { $0.key.packagePart == package }.sorted { $0.key < $1.key }.map(\.value)
  }

  /// The chosen packages that one uses.
  func imports(of package: String) -> Set<String> {
    Set(entries(in: package).flatMap(\.uses).filter { chosen[$0] != nil }.map(\.packagePart)).subtracting([package])
  }

  func isApplet(_ name: String) throws -> Bool {
    guard let file = try classes.entry(name)?.file, !file.access.contains(.abstract) else { return false }
    let install = Applets.install(of: name)
    return try file.methods.contains { $0.reference == install && $0.isStatic }
      && supertypes(of: name).contains(Applets.superclass)
  }

  private func belongs(_ name: String, isLibrary: Bool) throws -> Bool {
    guard let access = try classes.entry(name)?.file.access, !access.contains(.annotation) else { return false }
    return try isLibrary ? access.contains(.public) && !isApplet(name) : isApplet(name) || isShareableInterface(name)
  }

  private func isUsedAsLibrary(_ package: String) throws -> Bool {
    let used = chosen.filter { $0.key.packagePart != package }.values.flatMap(\.uses).filter {
      $0.packagePart == package
    }
    return try !used.allSatisfy(isShareableInterface)
  }

  private func isShareableInterface(_ name: String) throws -> Bool {
    try classes.entry(name)?.file.access.contains(.interface) == true
      && supertypes(of: name).contains(ClassDeclaration.shareable)
  }

  private func supertypes(of name: String) throws -> Set<String> {
    var (found, waiting): (Set<String>, [String]) = ([], [name])
    while let next = waiting.popLast() {
      let type = try classes.isPlatform(next) ? classes.api[next] : classes.entry(next)?.file.declaration
      waiting += ((type?.ancestors ?? []) + (type?.interfaces ?? [])).filter { found.insert($0).inserted }
    }
    return found
  }

  /// A class with all that it uses, and whether the class path or the card has every one of those.
  private func closure(of name: String) throws -> (entries: [String: ClassPathClasses.Entry], isWhole: Bool) {
    var (entries, isWhole): ([String: ClassPathClasses.Entry], Bool) = ([:], true)
    var waiting = [name]
    while let next = waiting.popLast() {
      guard entries[next] == nil else { continue }
      if classes.isPlatform(next) {
        isWhole = isWhole && classes.api[next] != nil
      } else if let entry = try classes.entry(next) {
        entries[next] = entry
        waiting += entry.uses.sorted()
      } else {
        isWhole = false
      }
    }
    return (entries, isWhole)
  }
}
