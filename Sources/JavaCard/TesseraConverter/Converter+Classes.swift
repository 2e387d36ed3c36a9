import TesseraCAP
import TesseraISO7816

/// The first steps: choosing the packages and classes that go into the file, and numbering them.
extension Converter {
  /// The classes of the file's packages, by name.
  func chosenClasses(among all: [ClassFile]) throws(Problem) -> [ClassFile] {
    // These two describe source, and are no code.
    let files = all.filter { !$0.name.hasSuffix("-info") && !$0.access.contains(.annotation) }
    let names = try chosenPackages(among: Set(files.map(\.packageName.dotted)).sorted())
    let chosen = files.filter { names.contains($0.packageName.dotted) }.sorted { $0.name < $1.name }
    for name in names.sorted() {
      try limit(
        chosen.count { $0.packageName.dotted == name }, to: 255, "classes in \(name)",
        cure: "move some to another package")
    }
    for (file, next) in zip(chosen, chosen.dropFirst()) where file.name == next.name {
      throw Problem("\(file.name.dotted) is given twice")
    }
    return try Self.openingNests(of: chosen)
  }

  /// From Java 11 on, nested classes use each other's private members with no accessor, which Java Card does not allow.
  /// Such a member becomes visible in its package.
  private static func openingNests(of files: [ClassFile]) throws(Problem) -> [ClassFile] {
    let java11 = 55
    let used = Set(
      files.filter { $0.version >= java11 }.flatMap { file in
        file.constants.references.filter { $0.owner != file.name && $0.owner.outerClass == file.name.outerClass }
      })
    let superclasses = Dictionary(files.map { ($0.name, $0.ancestors.first) }) { first, _ in first }
    func inherits(_ name: String, from other: String) -> Bool {
      sequence(first: name) { superclasses[$0] ?? nil }.prefix(files.count + 1).dropFirst().contains(other)
    }
    for file in files {
      for method in file.methods
      where method.access.contains(.private) && !method.isStatic && !method.isConstructor
        && used.contains(method.reference)
      {
        // As a virtual method it would override its namesake, or be overridden.
        let relative = files.first { other in
          other.methods.contains { $0.matches(method.name, method.type) }
            && (inherits(other.name, from: file.name) || inherits(file.name, from: other.name))
        }
        guard let relative else { continue }
        throw Problem(
          "a nested class calls the private method \(method.fullName), and \(relative.name.dotted) has one of the same name; rename either, or compile with javac --release 8",
          at: file.place(of: method))
      }
    }
    return files.map { $0.removingPrivate(from: used) }
  }

  /// These names have dots.
  private func chosenPackages(among found: [String]) throws(Problem) -> Set<String> {
    let chosen = Set(packageNames.isEmpty ? found : packageNames + publicPackages.map(\.name))
    let list = found.joined(separator: ", ")
    if let absent = (packageNames + publicPackages.map(\.name)).first(where: { !found.contains($0) }) {
      throw Problem("the input has no package \(absent); it has: \(list)")
    }
    guard !chosen.isEmpty else { throw Problem("the input has no class with code") }
    guard isExtended || chosen.count == 1 else {
      throw Problem(
        "a compact CAP file holds one package, which --package must choose among: \(list); or give --extended")
    }
    guard !chosen.contains("") else {
      throw Problem("Java Card needs a package; start each source file with a package line")
    }
    try limit(chosen.count, to: 255, "packages", cure: "move some to another file")
    return chosen
  }

  /// The public ones come first, as the Header and the Descriptor component have them.
  ///
  /// - Parameters:
  ///   - replaced: The export files of what the output is to replace.
  ///   - imported: One with a package's own name is an earlier version of it.
  func packages(of files: [ClassFile], replacing replaced: [Export], imported: [Export]) -> [OwnPackage] {
    let names = Set(files.map(\.packageName)).sorted()
    let visible = isExtended ? publicPackages.map { ($0.name.slashed, $0.identity) } : [(names[0], identity)]
    return visible.map { name, identity in
      OwnPackage(name: name, identity: identity, following: replaced + imported.filter { $0.export.name == name })
    }
      + names.filter { name in !visible.contains { $0.0 == name } }.map {
        OwnPackage(name: $0, identity: nil, following: [])
      }
  }

  /// Returns them with the interfaces first, and each after its supertypes.
  func numberClasses(_ files: [ClassFile], of packages: [OwnPackage], path: ClassPath) throws -> [OwnClass] {
    var problems = Problems()
    let ordered = try Self.afterSupertypes(files)
    let earlier = Dictionary(uniqueKeysWithValues: packages.map { ($0.name, $0.earlier) })
    // The order of the tokens depends on which interfaces are shareable. A first pass finds them.
    var tokens: [String: Int] = [:]
    var classes: [OwnClass] = []
    for _ in 1...2 {
      classes = []
      for file in ordered {
        let (token, members) = (tokens[file.name], earlier[file.packageName]??.members(of: file.name) ?? [])
        guard
          let own = problems.gather(
            at: file.sourcePath, { try OwnClass(file, token: token, earlier: members, path: path) })
        else { throw problems }
        path.add(own.type)
        classes.append(own)
      }
      tokens = Dictionary(uniqueKeysWithValues: packages.flatMap { zip($0.tokenOrder(among: classes), 0...) })
    }
    return classes
  }

  private static func afterSupertypes(_ files: [ClassFile]) throws(Problem) -> [ClassFile] {
    var waiting = files.filter { $0.access.contains(.interface) } + files.filter { !$0.access.contains(.interface) }
    var names = Set(waiting.map(\.name))
    var ordered: [ClassFile] = []
    while !waiting.isEmpty {
      guard let ready = waiting.firstIndex(where: { names.isDisjoint(with: $0.interfaces + $0.ancestors) }) else {
        throw Problem.malformed("\(waiting[0].name.dotted) is its own supertype")
      }
      names.remove(waiting[ready].name)
      ordered.append(waiting.remove(at: ready))
    }
    return ordered
  }

  static func distinct(_ exports: [ExportFile]) throws(Problem) -> [ExportFile] {
    var identities: [String: CAPFile.Package] = [:]
    for file in exports {
      guard let other = identities.updateValue(file.identity, forKey: file.name), other != file.identity else {
        continue
      }
      throw Problem(
        "\(file.name.dotted) has two export files, of \(other.aid) \(other.version) and \(file.identity.aid) \(file.identity.version); import only the one that the card has"
      )
    }
    return exports
  }
}

extension String {
  /// The top-level class that a class is nested in, or else the class itself.
  fileprivate var outerClass: Substring { prefix { $0 != "$" } }
}
