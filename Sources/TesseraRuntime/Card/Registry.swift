import TesseraISO7816

/// An instance's place in the order of installation. Deleting an instance moves the later ones down.
package typealias InstanceIndex = Int

/// What is installed on a card.
package struct Registry: Sendable {
  package struct Entry: Sendable {
    package var installation: Installation {
      didSet { code = ModuleCode(installation.module) }
    }
    private(set) var code: ModuleCode
    package var lifeCycle: LifeCycle
    /// Whether it may be selected over the contactless interface.
    package var isActivated: Bool
    /// Built-in instances cost no memory and cannot be deleted.
    package let isBuiltIn: Bool
    /// Rises with the order of installation. Unlike the index, it stays when an earlier instance is deleted.
    package let serial: Int

    init(installation: Installation, isBuiltIn: Bool, serial: Int) {
      (self.installation, code, self.isBuiltIn, self.serial) = (
        installation, ModuleCode(installation.module), isBuiltIn, serial
      )
      lifeCycle = installation.isSelectable ? .selectable : .installed
      isActivated = installation.isActivated && installation.module.flags.allows(.contactless)
    }

    package var aid: AID { installation.aid }
    package var module: Module { installation.module }

    var isMultiSelectable: Bool {
      code.flags.contains(.multiSelectable) || installation.privileges.contains(.securityDomain)
    }
  }

  /// In the order of installation.
  package private(set) var entries: [Entry] = []
  /// In the order of AIDs, in which those with a common prefix lie together.
  private var sorted: [(aid: AID, index: InstanceIndex)] = []
  /// The channels whose default is not the card manager.
  private(set) var defaults: [Channel: AID] = [:]
  /// The code that INSTALL can make instances of. The modules with one package AID are a load file.
  package internal(set) var modules: [Module] = []
  /// How often an instance has been activated or deactivated. It wraps round.
  package var activationCount: UInt16 = 0

  package internal(set) subscript(index: InstanceIndex) -> Entry {
    _read { yield entries[index] }
    _modify { yield &entries[index] }
  }

  /// The issuer's security domain, which is the first instance of every card that has one.
  package var cardManager: InstanceIndex? {
    entries.first?.installation.privileges.contains(.securityDomain) == true ? 0 : nil
  }

  /// The instance that a locked card still serves: the last to have claimed the privilege.
  var finalApplication: InstanceIndex? {
    entries.lastIndex { $0.installation.privileges.contains(.finalApplication) }
  }

  package func index(of aid: AID) -> InstanceIndex? { exactMatch(aid.name) }

  @inline(__always) func exactMatch(_ name: PartialAID) -> InstanceIndex? {
    let position: Int = lowerBound(name)
    return position < sorted.count && sorted[position].aid.name == name ? sorted[position].index : nil
  }

  /// The instances with a longer AID that starts with `name`, in the order of installation.
  func partialMatches(_ name: PartialAID) -> [InstanceIndex] {
    sorted[lowerBound(name)...].prefix { name.matches($0.aid) }.filter { $0.aid.name != name }.map(\.index).sorted()
  }

  mutating func append(_ entry: Entry) {
    sorted.insert((entry.aid, entries.count), at: lowerBound(entry.aid.name))
    entries.append(entry)
    load(entry.module)
    claimDefaults(for: entry)
  }

  /// Changes an instance's privileges or domain.
  mutating func update(_ index: InstanceIndex, to installation: Installation) {
    entries[index].installation = installation
    defaults = defaults.filter { $0.value != installation.aid }
    claimDefaults(for: entries[index])
  }

  /// It takes the place of another build of the same module.
  package mutating func load(_ module: Module) {
    guard let position = modules.firstIndex(where: module.isBuild) else { return modules.append(module) }
    modules[position] = module
  }

  private mutating func claimDefaults(for entry: Entry) {
    guard !entry.isBuiltIn else { return }
    for channel in entry.installation.claimedChannels { defaults[channel] = entry.aid }
  }

  mutating func remove(at index: InstanceIndex) {
    let entry: Entry = entries.remove(at: index)
    sorted.remove(at: lowerBound(entry.aid.name))
    for position in sorted.indices where sorted[position].index > index { sorted[position].index -= 1 }
    defaults = defaults.filter { $0.value != entry.aid }
  }

  @inline(__always) private func lowerBound(_ name: PartialAID) -> Int {
    var low: Int = 0
    var high: Int = sorted.count
    while low < high {
      let middle: Int = (low + high) / 2
      if sorted[middle].aid.name < name { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
