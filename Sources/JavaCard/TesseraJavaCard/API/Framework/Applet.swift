import TesseraISO7816
import TesseraRuntime

/// `javacard.framework.Applet`.
enum AppletMethod: String, NativeMethod {
  case register = "register()V"
  case registerAs = "register([BSB)V"
  case install, select, deselect, getShareableInterfaceObject, selectingApplet, reSelectingApplet

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .install: throw machine.raise(.isoException, nil, reason: Int(StatusWord.functionNotSupported.rawValue))
    case .select: return 1
    case .deselect, .getShareableInterfaceObject: return 0
    case .selectingApplet:
      return (machine.activity.isSelecting && machine.heap.instance(machine.called.owner)?.applet == arguments.this)
        .cell
    case .reSelectingApplet:
      return (machine.activity.isReselecting && machine.identity.owner == machine.called.owner).cell
    case .register:
      // As on a GlobalPlatform card, the instance gets the AID that it is being installed under.
      try Self.register(arguments.this, as: nil, on: &machine)
      return 0
    case .registerAs:
      guard AIDMethod.lengths.contains(arguments[3]) else {
        throw machine.raise(.illegalSystemValue, "an AID has 5 to 16 bytes, not \(arguments[3])")
      }
      try Self.register(arguments.this, as: machine.bytes(arguments, 1), on: &machine)
      return 0
    }
  }

  private static func register(_ applet: Reference, as aid: [UInt8]?, on machine: inout Machine) throws(Interruption) {
    guard machine.activity.awaitsRegistration, machine.identity.owner == machine.called.owner,
      let record = machine.heap.instance(machine.called.owner)
    else { throw machine.raise(.illegalAID, "an applet registers once, during its install") }
    let installed = machine.heap.services.applet.aid
    if let aid, aid != installed.bytes {
      throw machine.raise(.illegalAID, "it registers as \(aid.hex), and is being installed as \(installed)")
    }
    do { try machine.heap.set(InstanceRecord.applet, from: record.object.place, to: Int(applet)) } catch {
      throw machine.raise(error)
    }
    machine.activity.awaitsRegistration = false
  }
}
