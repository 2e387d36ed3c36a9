import TesseraISO7816

/// The privileged operations on the registry: for the card's owner, and for security domains.
extension AppletHost {
  package func index(of aid: AID) throws(TesseraError) -> InstanceIndex {
    guard let index = card.registry.index(of: aid) else {
      throw TesseraError(.noSuchInstance, "the card has no instance \(aid)", status: .referencedDataNotFound)
    }
    return index
  }

  /// Runs `body`, which installs and personalizes. If it throws, or the power fails, none of its instances stays.
  package mutating func installing(_ body: (inout AppletHost) throws(TesseraError) -> Void) throws(TesseraError) {
    let (instanceCount, journalCount): (Int, Int) = (card.registry.entries.count, journal.count)
    let modules: [Module] = card.registry.modules
    do {
      try indivisibly(body)
    } catch {
      for index in card.registry.entries.indices.dropFirst(instanceCount).reversed() {
        processes[.ram(card.registry[index].aid)] = nil
        card.remove(index)
      }
      card.registry.modules = modules
      journal.removeLast(journal.count - journalCount)
      throw error
    }
  }

  package mutating func install(_ installation: Installation) throws(TesseraError) {
    do throws(TesseraError) {
      try checkRoom(for: installation)
      try installing { host throws(TesseraError) in
        let index: InstanceIndex = host.card.registry.entries.count
        host.write(.instance(installation.aid)) { $0.card.add(installation, isBuiltIn: false) }
        try host.manage(index, else: .installFailed) { applet, host in applet.install(installation, host: &host) }
        host.trace(index, .installed)
      }
    } catch {
      throw error.at("cannot install \(installation.module.name) as \(installation.aid)")
    }
  }

  package mutating func delete(_ aid: AID) throws(TesseraError) {
    let index: InstanceIndex = try index(of: aid)
    guard !card.registry[index].isBuiltIn else { throw notNow("\(aid) is built in, and cannot be deleted") }
    guard !card.isSelected(index) else { throw notNow("\(aid) cannot be deleted while it is selected") }
    if let dependent = card.registry.entries.first(where: { $0.installation.domain == aid }) {
      throw notNow("\(aid) cannot be deleted while \(dependent.aid) belongs to it")
    }
    try indivisibly { host in
      _ = host.call(index) { applet, host in
        applet.uninstall(host: &host)
        return .success
      }
    }
    write(.instance(aid)) { host in
      host.trace(index, .deleted)
      host.processes[.ram(aid)] = nil
      host.card.remove(index)
    }
    if current > index { current -= 1 }
  }

  /// Moves every instance with the same package and module AID to `module`: all of them, or none.
  package mutating func upgrade(to module: Module) throws(TesseraError) {
    let indices: [InstanceIndex] = card.registry.entries.indices.filter {
      !card.registry[$0].isBuiltIn && card.registry[$0].module.isBuild(of: module)
    }
    guard !indices.isEmpty else {
      throw TesseraError(.noSuchInstance, "the card has no instance of module \(module.aid) in \(module.packageAID)")
    }
    do {
      try atomically { host throws(TesseraError) in
        for index in indices { try host.upgrade(index, to: module) }
      }
    } catch {
      throw error.at("cannot upgrade \(module.name)")
    }
  }

  /// Makes modules available to INSTALL.
  package mutating func load(_ modules: [Module]) {
    write(.card) { host in
      for module in modules { host.card.registry.load(module) }
    }
  }

  /// Deletes a load file, and its instances if that is asked for: all of them, or none.
  package mutating func unload(package: AID, withInstances: Bool) throws(TesseraError) {
    let instances: [AID] = card.registry.entries.filter { $0.module.packageAID == package }.map(\.aid)
    guard withInstances || instances.isEmpty else { throw notNow("load file \(package) still has instances") }
    try atomically { host throws(TesseraError) in
      for aid in instances.reversed() { try host.delete(aid) }
      host.write(.card) { $0.card.registry.modules.removeAll { $0.packageAID == package } }
    }
  }

  /// Runs `body` so that neither an error nor a power cut leaves part of it.
  package mutating func atomically(_ body: (inout AppletHost) throws(TesseraError) -> Void) throws(TesseraError) {
    let (before, caller): (CardState, InstanceIndex) = (card, current)
    do {
      try indivisibly(body)
    } catch {
      rewind(to: before)
      current = caller
      throw error
    }
  }

  /// Changes an instance's privileges or domain.
  package mutating func update(_ index: InstanceIndex, _ change: (inout Installation) -> Void) throws(TesseraError) {
    var installation: Installation = card.registry[index].installation
    change(&installation)
    guard !card.registry[index].isBuiltIn else {
      throw notNow("\(installation.aid) is built in, and cannot be changed")
    }
    try checkDefaults(of: installation)
    write(.instance(installation.aid)) { $0.card.registry.update(index, to: installation) }
  }

  /// Locking deactivates.
  package mutating func setLifeCycle(_ state: LifeCycle, of index: InstanceIndex) {
    let aid: AID = card.registry[index].aid
    write(.instance(aid)) { host in
      host.card.registry[index].lifeCycle = state
      if state.isLocked { host.card.registry[index].isActivated = false }
      host.trace(index, .lifeCycle(state))
    }
  }

  package mutating func setCardLifeCycle(_ state: CardLifeCycle) {
    write(.card) { $0.card.lifeCycle = state }
  }

  package mutating func setActivated(_ isActivated: Bool, for aid: AID) throws(TesseraError) {
    let index: InstanceIndex = try index(of: aid)
    if isActivated {
      guard !card.registry[index].lifeCycle.isLocked else { throw notNow("\(aid) is locked") }
      guard card.registry[index].module.flags.allows(.contactless) else { throw notNow("\(aid) is contact only") }
    }
    guard card.registry[index].isActivated != isActivated else { return }
    write(.instance(aid)) { host in
      host.card.registry[index].isActivated = isActivated
      host.card.registry.activationCount &+= 1
      host.trace(index, .activation(isActivated))
    }
  }

  private mutating func upgrade(_ index: InstanceIndex, to module: Module) throws(TesseraError) {
    let (aid, version): (AID, UInt32) = (card.registry[index].aid, card.registry[index].module.dataVersion)
    guard !card.isSelected(index) else { throw notNow("\(aid) is selected") }
    guard version <= module.dataVersion else {
      throw TesseraError(.upgradeFailed, "\(aid) has data version \(version), newer than \(module.dataVersion)")
    }
    processes[.ram(aid)] = nil
    write(.instance(aid)) { $0.card.replaceModule(of: index, with: module) }
    guard card.transientMemoryUsed <= card.profile.transientMemory else {
      throw TesseraError(.upgradeFailed, "the card lacks the transient memory", status: .notEnoughMemory)
    }
    guard version < module.dataVersion else { return }
    try manage(index, else: .upgradeFailed) { applet, host in applet.upgrade(from: version, host: &host) }
    trace(index, .upgraded(from: version, to: module.dataVersion))
  }

  /// Runs a callback of an instance that is not selected, and throws unless it answers 9000.
  private mutating func manage(
    _ index: InstanceIndex, else code: TesseraError.Code, _ callback: (any Applet, inout AppletHost) -> StatusWord
  ) throws(TesseraError) {
    explanation = nil
    let status: StatusWord = call(index, callback)
    card.clearIfDeselected(index)
    guard status == .success else { throw refusal(code, status) }
  }

  private func checkRoom(for installation: Installation) throws(TesseraError) {

    if let taken = card.registry.index(of: installation.aid) {
      throw refuse(.conditionsNotSatisfied, "an instance of \(card.registry[taken].module.name) has that AID")
    }
    guard card.persistentMemoryUsed + CardState.instanceFootprint <= card.profile.persistentMemory else {
      throw refuse(.notEnoughMemory, "the card's \(card.profile.persistentMemory) bytes of memory are used up")
    }
    let free: Int = card.profile.transientMemory - card.transientMemoryUsed
    guard installation.module.transientSize <= free else {
      let needed: Int = installation.module.transientSize
      throw refuse(.notEnoughMemory, "it needs \(needed) bytes of transient memory, and the card has \(free) free")
    }
    try checkDefaults(of: installation)
  }

  private func checkDefaults(of installation: Installation) throws(TesseraError) {
    for channel in installation.claimedChannels {
      let name: String = "\(channel.interface) channel \(channel.number)"
      guard (0..<card.profile.channels).contains(channel.number) else {
        throw refuse(.wrongData, "there is no \(name)")
      }
      if let holder = card.registry.defaults[channel], holder != installation.aid {
        throw refuse(.conditionsNotSatisfied, "\(holder) is already the default on \(name)")
      }
    }
  }

  func refusal(_ code: TesseraError.Code, _ status: StatusWord) -> TesseraError {
    TesseraError(
      code, "the applet answered \(status)" + (explanation.map { ": \($0.printable)" } ?? ""), status: status)
  }

  private func refuse(_ status: StatusWord, _ reason: String) -> TesseraError {
    TesseraError(.installFailed, reason, status: status)
  }

  private func notNow(_ reason: String) -> TesseraError {
    TesseraError(.conditionsNotSatisfied, reason, status: .conditionsNotSatisfied)
  }
}
