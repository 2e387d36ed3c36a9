import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// An instance's entry is the same object as its `AID`.
struct GPRegistryEntry: APIClass, Receiver {
  static let name: String = "org.globalplatform.GPRegistryEntry"

  static var classes: [NativeClass] {
    [NativeClass("tessera.InstanceAID", methods, cells: Array(repeating: "instance", count: InstanceRecord.ownCells))]
  }

  static let methods: [Native] = [
    Native("getAID") { (this: GPRegistryEntry) -> Ref<AIDObject> in Ref(this.reference) },
    Native("getState") { (this: GPRegistryEntry) -> Byte in Byte(bits: this.state.rawValue) },
    Native("setState") { (this: GPRegistryEntry, bState: Byte) throws(Interruption) -> Bool in
      guard this.index != this.jcre.runningInstance else { return try this.jcre.moveItself(to: bState.bits) }
      // Of another instance's state, only the lock can be changed.
      let isLocked = LifeCycle(rawValue: bState.bits).isLocked
      guard this.jcre.has(.globalLock, "lock another instance"), isLocked != this.state.isLocked,
        this.index != this.registry.cardManager
      else { return false }
      this.jcre.services.setLifeCycle(this.state.locked(isLocked), of: this.index)
      return true
    },
    Native("getPrivileges") {
      (this: GPRegistryEntry, baBuffer: ByteArray, sOffset: Short) throws(Interruption) -> Short in
      try sOffset + baBuffer.write(this.privileges.bytes, at: sOffset)
    },
    Native("isPrivileged") { (this: GPRegistryEntry, bPrivilege: Byte) throws(Interruption) -> Bool in
      guard let privilege = Privileges(position: bPrivilege.value) else {
        throw this.jcre.raise(.wrongData, "there is no privilege \(bPrivilege.value)")
      }
      return this.privileges.contains(privilege)
    },
    Native("isAssociated") { (this: GPRegistryEntry, sdAID: Ref<AIDObject>) throws(Interruption) -> Bool in
      try this.jcre.aidBytes(sdAID.reference)
        == this.registry.domain(of: this.index).map { this.registry[$0].aid.bytes }
    },
    refusing("registerService"), refusing("deregisterService"),
  ]

  private static func refusing(_ name: String) -> Native {
    Native(name) { (this: GPRegistryEntry, sServiceName: Short) throws(Interruption) in
      throw this.jcre.raise(.conditionsNotSatisfied, "Tessera has no global services")
    }
  }

  private let reference: Reference
  private let jcre: JCRE
  private let index: InstanceIndex

  init(reference: Reference, jcre: JCRE) throws(Interruption) {
    guard let index = try jcre.instance(named: reference) else {
      throw jcre.raise(.illegalSystemUse, "that instance has been deleted")
    }
    self.reference = reference
    self.jcre = jcre
    self.index = index
  }

  private var registry: Registry { jcre.services.registry }
  private var state: LifeCycle { registry[index].lifeCycle }
  private var privileges: Privileges { registry[index].installation.privileges }
}
