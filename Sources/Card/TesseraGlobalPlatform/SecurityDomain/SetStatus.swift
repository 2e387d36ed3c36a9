import TesseraISO7816
import TesseraRuntime

extension DomainCommand {
  func setStatus(_ host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    switch Subject(rawValue: apdu.p1) {
    case .card: try setCardState(host)
    case .applications: try setState(of: host.governedInstance(apdu.data), host)
    case .domainAndApplications: try lockDomain(host.governedInstance(apdu.data), host)
    default: throw .wrongP1P2
    }
    return .success
  }

  /// It moves one state forward, except that a locked card can be unlocked and any card terminated.
  private func setCardState(_ host: borrowing BuiltInHost) throws(StatusWord) {
    try host.requireCardManager()
    guard let state = CardLifeCycle(rawValue: apdu.p2) else { throw .wrongP1P2 }
    switch (host.rights.cardLifeCycle, state) {
    case (.ready, .initialized), (.initialized, .secured), (.secured, .locked), (.locked, .secured), (_, .terminated):
      host.rights.setCardLifeCycle(state)
    default: throw .conditionsNotSatisfied
    }
  }

  /// A domain may declare itself personalized. Otherwise only the lock bit counts.
  private func setState(of index: InstanceIndex, _ host: borrowing BuiltInHost) throws(StatusWord) {
    let (old, asked): (LifeCycle, LifeCycle) = (host.rights.registry[index].lifeCycle, LifeCycle(rawValue: apdu.p2))
    let personalized: LifeCycle = LifeCycle(rawValue: 0x0F)
    guard index != host.rights.registry.cardManager else { throw .conditionsNotSatisfied }
    if index == host.index, old == .selectable, asked == personalized {
      return host.rights.setLifeCycle(personalized, of: index)
    }
    // Nothing can unlock itself.
    guard asked.isLocked != old.isLocked, asked.isLocked || index != host.index else { throw .conditionsNotSatisfied }
    host.rights.setLifeCycle(old.locked(asked.isLocked), of: index)
  }

  private func lockDomain(_ domain: InstanceIndex, _ host: borrowing BuiltInHost) throws(StatusWord) {
    let (registry, isLocked): (Registry, Bool) = (host.rights.registry, LifeCycle(rawValue: apdu.p2).isLocked)
    guard registry[domain].installation.isDomain, domain != registry.cardManager,
      registry[domain].lifeCycle.isLocked != isLocked, isLocked || domain != host.index
    else { throw .conditionsNotSatisfied }
    try host.atomically {
      for index in registry.entries.indices
      where index == domain || registry[index].installation.domain == registry[domain].aid {
        host.rights.setLifeCycle(registry[index].lifeCycle.locked(isLocked), of: index)
      }
    }
  }
}
