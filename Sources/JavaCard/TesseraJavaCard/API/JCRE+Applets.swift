import TesseraCAP
import TesseraISO7816
import TesseraRuntime

/// Which applet is running, and finding others. An instance is known by its index, or by its `AID` object.
extension JCRE {
  /// Nil in an install or a deletion.
  package var channel: Channel? { machine.activity.channel }

  /// The channel on which the running command came. Nil if the card's owner has called.
  package var originChannel: Channel? { services.commandChannel ?? channel }

  /// Whether an instance is selected, or the card is calling it as if it were. An install counts from `register` on.
  package func isActive(_ instance: InstanceIndex) -> Bool {
    services.isSelected(instance) || (instance == services.index && registered(machine.called.owner) != 0)
  }

  /// The running context, from 1 to 255. It is also the number of the block of RAM that its deselection clears.
  package var context: Int { Int(machine.identity.context) }

  /// Whether the caller's context is that of the instance that the card has called.
  package var isInSelectedContext: Bool { machine.identity.context == machine.called.context }

  /// Whether the card is selecting the instance that has registered that object.
  package func isSelecting(_ applet: Reference) -> Bool {
    machine.activity.isSelecting && machine.heap.instance(machine.called.owner)?.applet == applet
  }

  /// Whether the card is selecting the running instance again, or its present selection began so.
  package var isReselecting: Bool { machine.activity.isReselecting && machine.identity.owner == machine.called.owner }

  /// The instance whose context is running.
  package var runningInstance: InstanceIndex {
    guard owner != machine.called.owner, let record = machine.heap.instance(owner) else { return services.index }
    return index(of: aidBytes(in: record.object)) ?? services.index
  }

  /// The `AID` objects of the running instance, and of the one that has called it through the firewall.
  package var owner: Reference { machine.identity.owner }
  package var client: Reference { machine.identity.client }

  /// An instance's `AID` object itself, or null if the instance has yet to register.
  package func registered(_ instance: Reference) -> Reference {
    instance == machine.called.owner && machine.activity.awaitsRegistration ? 0 : instance
  }

  /// The AID that the called applet has in its CAP file. If that is made up, its first instance's stands for it.
  package var moduleAID: AID {
    let module = services.applet.module
    guard module.aid.bytes.starts(with: AID.placeholderRID) else { return module.aid }
    return services.registry.entries.first { $0.module.isBuild(of: module) }?.aid ?? module.aid
  }

  /// Makes that object the applet of the instance that is being installed, whose AID must be `aid` unless that is nil.
  package func register(_ applet: Reference, as aid: [UInt8]?) throws(Interruption) {
    guard machine.activity.awaitsRegistration, owner == machine.called.owner, let record = machine.heap.instance(owner)
    else { throw raise(.illegalAID, "an applet registers once, during its install") }
    let installed = services.applet.aid
    if let aid, aid != installed.bytes {
      throw raise(.illegalAID, "it registers as \(aid.hex), and is being installed as \(installed)")
    }
    // The install has now succeeded, so no abort undoes this.
    let field = InstanceRecord.applet
    do {
      try machine.heap.write(Int(applet), width: field.width, at: field.offset, of: record.object, .escapingRollback)
    } catch {
      throw raise(error)
    }
    machine.activity.awaitsRegistration = false
  }

  /// The bytes of any `AID` object.
  package func aidBytes(in object: HeapObject) -> [UInt8] { machine.heap.aidBytes(in: object) }

  package func index(of aid: [UInt8]) -> InstanceIndex? {
    (try? AID(bytes: aid)).flatMap(services.registry.index).flatMap { services.registry[$0].isSuspended ? nil : $0 }
  }

  /// The `AID` object of an instance, or null if the card has none with that AID.
  package func lookUp(_ aid: [UInt8]) throws(Interruption) -> Reference {
    guard let index = index(of: aid) else { return 0 }
    // While a domain personalizes an instance, the machine acts for none.
    if index == services.index, machine.called.owner != 0 { return registered(machine.called.owner) }
    if let record = machine.heap.instance(at: index) { return record.reference }
    // A native applet has no object until one is asked for.
    for object in machine.heap.allObjects() where machine.heap.instance(object.reference) != nil {
      if aidBytes(in: object) == aid { return object.reference }
    }
    let native = services.registry[index].aid
    services.beginCompoundWrite()
    defer { services.endCompoundWrite("new AID object for \(native)") }
    do { return try machine.heap.makeInstanceRecord(for: native, context: 0) } catch { throw raise(error) }
  }

  /// What a server's `getShareableInterfaceObject` gives. It is null if the server is native or being upgraded,
  /// or if that throws.
  package func shareableObject(of server: InstanceIndex, parameter: Int) throws(Interruption) -> Reference {
    guard !services.isClosedByUpgrade(server), let record = machine.heap.instance(at: server),
      var applet = find(record.applet)
    else { return 0 }
    // Another instance of its package may have made the object that it registered.
    applet.owner = record.reference
    let callee = try machine.server(owning: applet)
    let arguments: InlineArray = [Int16(bitPattern: owner), Int16(parameter)]
    machine.storedResult = .unassigned
    do {
      let token = Token.getShareableInterfaceObject
      return Reference(bitPattern: try machine.call(token, of: .applet, on: applet, arguments.span, as: callee))
    } catch .exception {
      if services.isTracing { services.applet.explain(machine.describeFailure()) }
      return 0
    }
  }
}
