internal import CTesseraABI
internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime

/// A module of a plugin that runs in this process: each requirement becomes a call through the C ABI.
///
/// A plugin is never unloaded, so this points to memory that is never freed, and copying it counts no reference.
struct PluginApplet: AppletWithHooks, @unchecked Sendable {
  private typealias Handle = UnsafePointer<tessera_instance>
  private typealias CommandCallback =
    @convention(c) (
      Handle?, UnsafePointer<tessera_command>?, UnsafeMutablePointer<tessera_response>?
    ) -> tessera_status

  /// Handles are alike but for their address, and are never changed or freed. Successive callbacks get successive
  /// ones, so a handle that a plugin kept is safe to read, and is recognised unless it is a multiple of this many old.
  private static var handleCount: Int { 256 }

  private let fields: UnsafeMutablePointer<tessera_module> = .allocate(capacity: 1)
  private let testing: UnsafeMutablePointer<(hooks: [Hook], firmware: DebuggedFirmware?)> = .allocate(capacity: 1)
  private let handles: UnsafeMutablePointer<tessera_instance> = .allocate(capacity: handleCount)

  var hooks: [Hook] { testing.pointee.hooks }
  private var module: tessera_module { unsafeAddress { UnsafePointer(fields) } }

  init(_ module: tessera_module, hooks: [Hook], firmware: DebuggedFirmware? = nil) {
    fields.initialize(to: module)
    testing.initialize(to: (hooks, firmware))
    var handle = tessera_instance()
    handle.size = abiSize(of: tessera_instance.self)
    handle.host = UnsafePointer(bitPattern: ServiceTables.all.host.address.bits)
    handle.context = module.context
    handles.initialize(repeating: handle, count: Self.handleCount)
  }

  func install(_ installation: Installation, services: borrowing AppletServices) -> StatusWord {
    guard let callback = module.install else { return .success }
    return (installation.aid.bytes + installation.parameters).withUnsafeBufferPointer { bytes in
      let aidLength: Int = bytes.count - installation.parameters.count
      var fields = tessera_install()
      fields.size = abiSize(of: tessera_install.self)
      fields.privileges = installation.privileges.rawValue
      fields.aid = bytes.baseAddress
      fields.aid_length = UInt32(aidLength)
      fields.parameters = bytes.baseAddress?.advanced(by: aidLength)
      fields.parameters_length = UInt32(clamping: installation.parameters.count)
      return StatusWord(rawValue: enter(services) { callback($0, &fields) })
    }
  }

  func uninstall(services: borrowing AppletServices) {
    guard let callback = module.uninstall else { return }
    enter(services) { callback($0) }
  }

  func select(_ selection: Selection, services: borrowing AppletServices) -> StatusWord {
    guard let callback = module.select else { return .success }
    var fields: tessera_selection = tessera_selection(selection, reason: nil)
    return StatusWord(rawValue: enter(services) { callback($0, &fields) })
  }

  func deselect(_ selection: Selection, reason: DeselectReason, services: borrowing AppletServices) {
    guard let callback = module.deselect else { return }
    var fields: tessera_selection = tessera_selection(selection, reason: reason)
    enter(services) { callback($0, &fields) }
  }

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord {
    guard let callback = module.process else { return .instructionNotSupported }
    return send(command, to: callback, reply: &reply, services: services)
  }

  func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord
  {
    guard let callback = module.personalize else { return refusePersonalization(services) }
    return send(command, to: callback, reply: &reply, services: services)
  }

  func upgrade(from dataVersion: UInt32, services: borrowing AppletServices) -> StatusWord {
    guard let callback = module.upgrade else { return refuseUpgrade(from: dataVersion, services) }
    return StatusWord(rawValue: enter(services) { callback($0, dataVersion) })
  }

  func call(_ hook: Hook, packed arguments: [UInt8], value: inout ReplyBuffer, services: borrowing AppletServices)
    -> StatusWord
  {
    var response: tessera_response = tessera_response(filling: value.clearedStorage(in: services.turn))
    let status: tessera_status = enter(services) {
      tessera_call_hook(
        module.hooks[hook.index], hook.kinds, UInt32(hook.kinds.count), $0, arguments, UInt32(arguments.count),
        &response)
    }
    value.count = Int(response.length)
    return StatusWord(rawValue: status)
  }

  @inline(__always)
  private func send(
    _ command: AppletCommand, to callback: CommandCallback, reply: inout ReplyBuffer, services: borrowing AppletServices
  )
    -> StatusWord
  {
    var response: tessera_response = tessera_response(filling: reply.clearedStorage(in: services.turn))
    let status: tessera_status = command.bytes.withUnsafeBufferPointer { raw in
      var fields: tessera_command = tessera_command(command, at: raw.baseAddress)
      return enter(services) { callback($0, &fields, &response) }
    }
    reply.count = Int(response.length)
    return StatusWord(rawValue: status)
  }

  /// Runs plugin code with a fresh handle, through which this thread's service calls reach `services`.
  @inline(__always) private func enter<Result>(_ services: borrowing AppletServices, _ body: (Handle) -> Result)
    -> Result
  {
    testing.pointee.firmware?.powerUp(services)
    let handle: Handle = Handle(handles + (services.callNumber & (Self.handleCount - 1)))
    return withUnsafePointer(to: services) { services in
      let outer: tessera_call = tessera_call_get()
      tessera_call_set(tessera_call(handle: handle, services: services))
      defer { tessera_call_set(outer) }
      return body(handle)
    }
  }
}
