import TesseraISO7816

/// All that a card is, as a copy-on-write value. The code that runs on it is shared and holds no state.
package struct CardState: Sendable {
  /// What one instance remembers.
  package struct Memory: Sendable {
    package fileprivate(set) var records: Records = Records()
    var clearOnDeselect: TransientBlock = TransientBlock()
    var clearOnReset: TransientBlock = TransientBlock()
  }

  /// The persistent memory that an instance takes before it has any records.
  static var instanceFootprint: Int { 64 }

  package let profile: CardProfile
  package let uid: [UInt8]
  package var random: CardRandom
  package var lifeCycle: CardLifeCycle = .secured
  package var registry: Registry = Registry()
  /// In the registry's order.
  package internal(set) var memories: [Memory] = []
  package var channels: Channels = Channels()
  package private(set) var persistentMemoryUsed: Int = 0
  private(set) var transientMemoryUsed: Int = 0

  /// Where an interface has a filter, only the instances in it can be selected there.
  package var filters: [CardInterface: Set<AID>] = [:]
  /// Where an interface has one of these, it is the default on all its channels, whatever the registry says.
  package var defaultOverrides: [CardInterface: AID] = [:]
  /// Whether the card keeps its power without a reader's field, as it does in a phone.
  package var hasOwnPower: Bool = false
  package var providers: [String: any ExtensionProvider] = [:]

  /// `builtIns` are installed first, without calling their code.
  package init(profile: CardProfile, seed: UInt64, uid: [UInt8]?, builtIns: [Installation]) {
    self.profile = profile
    random = CardRandom(seed: seed)
    self.uid = uid ?? random.uid
    for installation in builtIns { add(installation, isBuiltIn: true) }
  }

  /// Whether SELECT, default selection and the PPSE can see an instance on an interface.
  @inline(__always) package func isSelectable(_ index: InstanceIndex, on interface: CardInterface) -> Bool {
    registry[index].lifeCycle.isSelectable && registry[index].code.flags.allows(interface)
      && (interface == .contact || registry[index].isActivated)
      && (filters.isEmpty || filters[interface]?.contains(registry[index].aid) != false)
  }

  package func isSelected(_ index: InstanceIndex) -> Bool { channels.isAnySelected { $0 == index } }

  /// Puts back an instance that was saved, without calling its code. One that is built in is there already.
  package mutating func restore(
    _ installation: Installation, serial: Int, lifeCycle: LifeCycle, isActivated: Bool
  ) {
    if registry.index(of: installation.aid) == nil { add(installation, isBuiltIn: false, serial: serial) }
    guard let index = registry.index(of: installation.aid) else { return }
    registry[index].lifeCycle = lifeCycle
    registry[index].isActivated = isActivated
  }

  package mutating func restoreRecord(of index: InstanceIndex, key: [UInt8], value: [UInt8]) {
    editRecord(of: index, key.span, length: value.count, offset: 0, bytes: value.span)
  }

  mutating func add(_ installation: Installation, isBuiltIn: Bool, serial: Int? = nil) {
    // Those below 256 are for built-in instances, so that a later release can have more of them.
    let next: Int = max((registry.entries.last?.serial ?? -1) + 1, isBuiltIn ? 0 : 256)
    registry.append(Registry.Entry(installation: installation, isBuiltIn: isBuiltIn, serial: serial ?? next))
    memories.append(Memory())
    guard !isBuiltIn else { return }
    persistentMemoryUsed += Self.instanceFootprint
    transientMemoryUsed += installation.module.transientSize
  }

  mutating func remove(_ index: InstanceIndex) {
    persistentMemoryUsed -= Self.instanceFootprint + memories.remove(at: index).records.footprint
    transientMemoryUsed -= registry[index].module.transientSize
    registry.remove(at: index)
    channels.renumber(afterRemoving: index)
  }

  /// Gives an instance other code, and the empty transient blocks of that code's sizes.
  mutating func replaceModule(of index: InstanceIndex, with module: Module) {
    transientMemoryUsed += module.transientSize - registry[index].module.transientSize
    registry[index].installation.module = module
    registry.load(module)
    memories[index] = Memory(records: memories[index].records)
  }

  mutating func editRecord(of index: InstanceIndex, _ key: Span<UInt8>, length: Int?, offset: Int, bytes: Span<UInt8>) {
    let before: Int = memories[index].records.footprint
    memories[index].records.edit(key, length: length, offset: offset, bytes: bytes)
    persistentMemoryUsed += memories[index].records.footprint - before
  }

  /// Zeroes an instance's clear-on-deselect memory, unless it is selected somewhere.
  @inline(__always) mutating func clearIfDeselected(_ index: InstanceIndex) {
    if registry[index].code.clearsOnDeselect, !isSelected(index) { memories[index].clearOnDeselect.clear() }
  }

  /// Forgets all that is not persistent. No applet is told.
  mutating func powerDown() {
    channels = Channels()
    for index in memories.indices {
      memories[index].clearOnDeselect.clear()
      memories[index].clearOnReset.clear()
    }
    for name in Array(providers.keys) { providers[name]?.powerDown() }
  }
}

/// A copy of a card that is seldom made. On the heap, it does not add its size to what holds it.
final class SetAside: Sendable {
  let card: CardState

  init(_ card: CardState) { self.card = card }
}
