import TesseraISO7816
import TesseraRuntime

/// `org.globalplatform.GPSystem`. It acts for the instance whose context is running.
enum GPSystemMethod: String, NativeMethod {
  private static let globalPIN: Int = 0x11

  case getCardContentState, setCardContentState, getCardState, lockCard, terminateCard, setATRHistBytes
  case getCVM, getSecureChannel, getRegistryEntry, getService

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let index = machine.runningInstance
    machine.heap.effort += 100
    switch self {
    case .getCardContentState: return machine.heap.services.registry[index].lifeCycle.rawValue.cell
    case .setCardContentState: return try machine.moveItself(to: UInt8(truncatingIfNeeded: arguments[0])).cell
    case .getCardState: return machine.heap.services.cardLifeCycle.rawValue.cell
    case .lockCard:
      guard machine.has(.cardLock, "lock the card"), machine.heap.services.cardLifeCycle == .secured else { return 0 }
      machine.heap.services.setCardLifeCycle(.locked)
      return 1
    case .terminateCard:
      guard machine.has(.cardTerminate, "terminate the card") else { return 0 }
      machine.heap.services.setCardLifeCycle(.terminated)
      return 1
    case .setATRHistBytes:
      machine.heap.services.applet.explain("setATRHistBytes gives false, since the card's profile decides its ATR")
      return 0
    case .getCVM: return arguments[0] == Self.globalPIN ? Int(PermanentObject.globalPIN) : 0
    case .getSecureChannel: return Int(PermanentObject.secureChannel)
    case .getRegistryEntry:
      guard let aid = try machine.aidBytes(arguments.reference(0)) else { return Int(machine.identity.owner) }
      guard let other = machine.index(of: aid), other == index || machine.has(.globalRegistry, "see another's entry")
      else { return 0 }
      return Int(try machine.lookUp(aid))
    // No instance can register a service, so there is none to find.
    case .getService: return 0
    }
  }
}

/// `org.globalplatform.GPRegistryEntry`. An instance's entry is the same object as its `AID`.
enum RegistryEntryMethod: String, NativeMethod {
  case getAID, getState, setState, getPrivileges, isPrivileged, isAssociated, registerService, deregisterService

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    guard let index = try machine.aidBytes(arguments.this).flatMap({ machine.index(of: $0) }) else {
      throw machine.raise(.illegalSystemUse, "that instance has been deleted")
    }
    let registry = machine.heap.services.registry
    let (state, privileges) = (registry[index].lifeCycle, registry[index].installation.privileges)
    switch self {
    case .getAID: return Int(arguments.this)
    case .getState: return state.rawValue.cell
    case .setState:
      let wanted = LifeCycle(rawValue: UInt8(truncatingIfNeeded: arguments[1]))
      guard index != machine.runningInstance else { return try machine.moveItself(to: wanted.rawValue).cell }
      // Of another instance's state, only the lock can be changed.
      guard machine.has(.globalLock, "lock another instance"), wanted.isLocked != state.isLocked,
        index != registry.cardManager
      else { return 0 }
      machine.heap.services.setLifeCycle(state.locked(wanted.isLocked), of: index)
      return 1
    case .getPrivileges: return arguments[2] + (try machine.output(privileges.bytes, arguments, 1))
    case .isPrivileged:
      guard let privilege = Privileges(position: arguments[1]) else {
        throw machine.raise(.wrongData, "there is no privilege \(arguments[1])")
      }
      return privileges.contains(privilege).cell
    case .isAssociated:
      return (try machine.aidBytes(arguments.reference(1)) == registry.domain(of: index).map { registry[$0].aid.bytes })
        .cell
    case .registerService, .deregisterService:
      throw machine.raise(.conditionsNotSatisfied, "Tessera has no global services")
    }
  }
}

extension Machine {
  /// The place of the instance whose context is running.
  var runningInstance: InstanceIndex {
    guard identity.owner != called.owner, let record = heap.instance(identity.owner) else { return heap.services.index }
    return index(of: heap.aidBytes(in: record.object)) ?? heap.services.index
  }

  /// Whether the running instance has a privilege. If not, the trace says so, since the applet only gets false.
  func has(_ privilege: Privileges, _ deed: String) -> Bool {
    let entry = heap.services.registry[runningInstance]
    guard !entry.installation.privileges.contains(privilege) else { return true }
    heap.services.applet.explain("\(entry.aid) cannot \(deed) without the privilege \(privilege.bytes.hex)")
    return false
  }

  /// Returns false if an instance cannot move itself to that state.
  fileprivate mutating func moveItself(to state: UInt8) throws(Interruption) -> Bool {
    let own = heap.services.services(of: runningInstance)
    guard own.lifeCycle.canMoveItself(to: LifeCycle(rawValue: state)) else { return false }
    do { try own.setLifeCycle(UInt32(state)) } catch { throw raise(.commitCapacity) }
    return true
  }
}
