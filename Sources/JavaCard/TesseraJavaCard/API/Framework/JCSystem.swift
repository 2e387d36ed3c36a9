import TesseraISO7816
import TesseraRuntime

/// `javacard.framework.JCSystem`.
enum JCSystemMethod: String, NativeMethod {

  case beginTransaction, commitTransaction, abortTransaction, getTransactionDepth
  case getMaxCommitCapacity, getUnusedCommitCapacity
  case makeTransientBooleanArray, makeTransientByteArray, makeTransientShortArray, makeTransientObjectArray
  case makeGlobalArray, isTransient, isObjectDeletionSupported, requestObjectDeletion
  case getAvailableMemory = "getAvailableMemory(B)S"
  case getAvailableMemoryAsShorts = "getAvailableMemory([SSB)V"
  case getAID, getPreviousContextAID, lookupAID, isAppletActive, getAppletShareableInterfaceObject
  case getAssignedChannel, getVersion

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .beginTransaction:
      guard !machine.heap.services.applet.isInTransaction else {
        throw machine.raise(.inProgress, "transactions do not nest")
      }
      machine.madeBeforeTransaction = machine.heap.madeObjects.count
      machine.heap.effort += 100
      try? machine.heap.services.applet.begin()
    case .commitTransaction, .abortTransaction:
      guard machine.heap.services.applet.isInTransaction else {
        throw machine.raise(.notInProgress, "no transaction is open")
      }
      if self == .abortTransaction {
        _ = machine.abortOpenTransaction()
      } else {
        try? machine.heap.services.applet.commit()
      }
    case .getTransactionDepth: return machine.heap.services.applet.isInTransaction.cell
    case .getMaxCommitCapacity: return Int(Int16(clamping: machine.heap.services.applet.profile.commitCapacity))
    case .getUnusedCommitCapacity: return Int(Int16(clamping: machine.heap.services.freeCommitCapacity))

    case .makeTransientBooleanArray:
      return Int(try machine.makeTransient(.booleans, length: arguments[0], event: arguments[1]))
    case .makeTransientByteArray:
      return Int(try machine.makeTransient(.bytes, length: arguments[0], event: arguments[1]))
    case .makeTransientShortArray:
      return Int(try machine.makeTransient(.shorts, length: arguments[0], event: arguments[1]))
    case .makeTransientObjectArray:
      return Int(try machine.makeTransient(.references, length: arguments[0], event: arguments[1]))
    case .makeGlobalArray:
      return Int(try machine.makeGlobal(machine.arrayKind(arguments[0]), length: arguments[1]).reference)
    case .isTransient:
      guard let object = machine.heap.find(arguments.reference(0)), object.isArray else { return 0 }
      return Int((object.lifetime == .temporary ? .clearOnReset : object.lifetime).rawValue)
    case .isObjectDeletionSupported: return 1
    case .requestObjectDeletion: machine.isCollectionRequested = true
    case .getAvailableMemory: return Int(Int16(clamping: try Self.freeMemory(ofType: arguments[0], on: &machine)))
    case .getAvailableMemoryAsShorts:
      let free = try Self.freeMemory(ofType: arguments[2], on: &machine)
      _ = try machine.array(arguments.reference(0), of: .shorts, at: arguments[1] + 1)
      try machine.store(
        free, width: 4, at: 2 * arguments[1], of: machine.array(arguments.reference(0), of: .shorts, at: arguments[1]))

    case .getAID: return Int(machine.registered(machine.identity.owner))
    case .getPreviousContextAID: return Int(machine.registered(machine.identity.client))
    case .lookupAID: return Int(try machine.lookUp(machine.bytes(arguments, 0)))
    case .isAppletActive:
      guard let index = try machine.aidBytes(arguments.reference(0)).flatMap({ machine.index(of: $0) }) else {
        return 0
      }
      return machine.heap.services.isSelected(index).cell
    case .getAppletShareableInterfaceObject:
      return Int(try machine.shareableObject(of: arguments.reference(0), parameter: arguments.byte(1)))
    case .getAssignedChannel: return machine.activity.channel?.number ?? 0
    case .getVersion:
      let parts = machine.heap.services.applet.profile.platform.rawValue.split(separator: ".")
      return parts.prefix(2).reduce(0) { $0 << 8 | (Int($1) ?? 0) }
    }
    return 0
  }

  private static func freeMemory(ofType type: Int, on machine: inout Machine) throws(Interruption) -> Int {
    switch UInt8(exactly: type).flatMap(HeapObject.Lifetime.init) {
    case .persistent: return machine.heap.freePersistentMemory
    case .clearOnReset, .clearOnDeselect: return machine.heap.services.freeTransientMemory
    default: throw machine.raise(.illegalSystemValue, "there is no memory of type \(type)")
    }
  }
}

/// Finding other applets.
extension Machine {
  /// The kinds of array have the raw values of `JCSystem`'s `ARRAY_TYPE` constants.
  mutating func arrayKind(_ type: Int) throws(Interruption) -> HeapObject.Kind {
    guard let kind = UInt8(exactly: type).flatMap(HeapObject.Kind.init), kind != .instance, kind != .statics else {
      throw raise(.illegalSystemValue, "there is no array of type \(type)")
    }
    return kind
  }

  /// An instance's `AID` object, or null if it has yet to register.
  fileprivate func registered(_ instance: Reference) -> Reference {
    instance == called.owner && activity.awaitsRegistration ? 0 : instance
  }

  func index(of aid: [UInt8]) -> InstanceIndex? {
    (try? AID(bytes: aid)).flatMap(heap.services.registry.index)
  }

  /// The `AID` object of an instance, or null if the card has none with that AID.
  mutating func lookUp(_ aid: [UInt8]) throws(Interruption) -> Reference {
    guard let index = index(of: aid) else { return 0 }
    if index == heap.services.index { return registered(called.owner) }
    if let record = heap.instance(at: index) { return record.reference }
    // A native applet has no object until one is asked for.
    for object in heap.allObjects() where heap.instance(object.reference) != nil && heap.aidBytes(in: object) == aid {
      return object.reference
    }
    let native = heap.services.registry[index].aid
    heap.services.beginCompoundWrite()
    defer { heap.services.endCompoundWrite("new AID object for \(native)") }
    do { return try heap.makeInstanceRecord(for: native, context: 0) } catch { throw raise(error) }
  }

  /// What the server's `getShareableInterfaceObject` gives. It is null if there is no such server, or if that throws.
  fileprivate mutating func shareableObject(of aid: Reference, parameter: Int) throws(Interruption) -> Reference {
    let client = registered(identity.owner)
    guard client != 0, let index = try aidBytes(aid).flatMap({ index(of: $0) }), let record = heap.instance(at: index),
      var applet = heap.find(record.applet)
    else { return 0 }
    // Another instance of its package may have made the object that it registered.
    applet.owner = record.reference
    let server = try server(owning: applet)
    let arguments: InlineArray = [Int16(bitPattern: client), Int16(parameter)]
    do {
      return Reference(
        bitPattern: try call(Token.getShareableInterfaceObject, of: .applet, on: applet, arguments.span, as: server))
    } catch .exception {
      if heap.services.isTracing {
        let words = describeFailure()
        heap.services.applet.explain(words)
      }
      return 0
    }
  }
}
