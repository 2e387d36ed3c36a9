import TesseraISO7816

/// The load files of a card, in the order in which their AIDs first came.
///
/// Of several that share an AID, the one that was loaded last stands first, and INSTALL takes its modules.
package struct LoadFiles: Sendable {
  package private(set) var all: [LoadFile] = []
  /// What a virtual machine has made of those that it runs.
  var linkedCode: (any LinkedCode)?

  package internal(set) subscript(serial: LoadFile.Serial) -> LoadFile? {
    get { all.first { $0.serial == serial } }
    set {
      guard let position = all.firstIndex(where: { $0.serial == serial }) else { return }
      if let newValue { all[position] = newValue } else { all.remove(at: position) }
    }
  }

  // A closure that is given a whole load file gets a copy, so those that every install runs go by index.
  package func contains(_ aid: AID) -> Bool { all.indices.contains { all[$0].aid == aid } }

  /// The modules that INSTALL can make instances of, under that load file's AID.
  package func modules(of aid: AID) -> [Module] {
    var seen: Set<AID> = []
    return all.filter { $0.aid == aid }.flatMap(\.modules).filter { seen.insert($0.aid).inserted }
  }

  /// The persistent memory that they take.
  var footprint: Int { all.indices.reduce(0) { $0 + all[$1].origin.footprint } }

  package func file(_ aid: AID, from origin: LoadFile.Origin) -> LoadFile? {
    all.indices.first { all[$0].aid == aid && all[$0].origin.isSameFile(as: origin) }.map { all[$0] }
  }

  /// Adds modules to the load file that they come from, which is made if it is new.
  ///
  /// - Parameter isUsed: Whether a load file has an instance of a module. One that has none gives up that module.
  mutating func load(
    _ aid: AID, from origin: LoadFile.Origin, modules: [Module], isUsed: (LoadFile.Serial, Module) -> Bool
  ) -> LoadFile.Serial {
    let first = all.indices.first { all[$0].aid == aid }
    // Installing many instances of one module comes here for each, and changes nothing.
    if let first, all[first].origin == origin,
      modules.allSatisfy({ module in all[first].modules.contains { $0 === module } })
    {
      return all[first].serial
    }
    var file = file(aid, from: origin) ?? LoadFile(serial: nextSerial(for: origin), aid: aid, origin: origin)
    // Embedded code that is there already stays as it is, with its names.
    if !origin.isEmbedded { file.origin = origin }
    for module in modules { file.put(module) }
    guard let first else {
      all.append(file)
      return file.serial
    }
    self[file.serial] = nil
    for var rival in all where rival.aid == aid && rival.origin.source != .builtIn {
      rival.modules.removeAll { [serial = rival.serial] in modules.contains(where: $0.isBuild) && !isUsed(serial, $0) }
      self[rival.serial] = rival.modules.isEmpty ? nil : rival
    }
    all.insert(file, at: first)
    return file.serial
  }

  /// Adds one that was saved, after the others.
  mutating func append(_ file: LoadFile) { all.append(file) }

  mutating func removeAll(_ aid: AID) { all.removeAll { $0.aid == aid } }

  private func nextSerial(for origin: LoadFile.Origin) -> LoadFile.Serial {
    guard origin.source != .builtIn else { return all.count { $0.origin.source == .builtIn } }
    return max(LoadFile.firstSerial, (all.lazy.map(\.serial).max() ?? 0) + 1)
  }
}
