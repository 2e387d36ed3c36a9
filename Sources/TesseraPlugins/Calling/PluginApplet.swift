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
  private let hookList: UnsafeMutablePointer<[Hook]> = .allocate(capacity: 1)
  private let handles: UnsafeMutablePointer<tessera_instance> = .allocate(capacity: handleCount)

  var hooks: [Hook] { hookList.pointee }
  private var module: tessera_module { unsafeAddress { UnsafePointer(fields) } }

  init(_ module: tessera_module, hooks: [Hook]) {
    fields.initialize(to: module)
    hookList.initialize(to: hooks)
    let handle: tessera_instance = tessera_instance(
      size: abiSize(of: tessera_instance.self), reserved: 0, host: HostTable.shared, context: module.context)
    handles.initialize(repeating: handle, count: Self.handleCount)
  }

  func install(_ installation: Installation, host: inout AppletHost) -> StatusWord {
    guard let callback = module.install else { return .success }
    return (installation.aid.bytes + installation.parameters).withUnsafeBufferPointer { bytes in
      let aidLength: Int = bytes.count - installation.parameters.count
      var fields: tessera_install = tessera_install(
        size: abiSize(of: tessera_install.self), privileges: installation.privileges.rawValue, aid: bytes.baseAddress,
        parameters: bytes.baseAddress?.advanced(by: aidLength), aid_length: UInt32(aidLength),
        parameters_length: UInt32(clamping: installation.parameters.count))
      return StatusWord(rawValue: enter(&host) { callback($0, &fields) })
    }
  }

  func uninstall(host: inout AppletHost) {
    guard let callback = module.uninstall else { return }
    enter(&host) { callback($0) }
  }

  func select(_ selection: Selection, host: inout AppletHost) -> StatusWord {
    guard let callback = module.select else { return .success }
    var fields: tessera_selection = tessera_selection(selection, reason: nil)
    return StatusWord(rawValue: enter(&host) { callback($0, &fields) })
  }

  func deselect(_ selection: Selection, reason: DeselectReason, host: inout AppletHost) {
    guard let callback = module.deselect else { return }
    var fields: tessera_selection = tessera_selection(selection, reason: reason)
    enter(&host) { callback($0, &fields) }
  }

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    guard let callback = module.process else { return .instructionNotSupported }
    return send(command, to: callback, reply: &reply, host: &host)
  }

  func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    guard let callback = module.personalize else { return host.refusePersonalization() }
    return send(command, to: callback, reply: &reply, host: &host)
  }

  func upgrade(from dataVersion: UInt32, host: inout AppletHost) -> StatusWord {
    guard let callback = module.upgrade else { return host.refuseUpgrade(from: dataVersion) }
    return StatusWord(rawValue: enter(&host) { callback($0, dataVersion) })
  }

  func call(_ hook: Hook, packed arguments: [UInt8], value: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    var response: tessera_response = tessera_response(filling: value)
    let status: tessera_status = enter(&host) {
      tessera_call_hook(
        module.hooks[hook.index], hook.kinds, UInt32(hook.kinds.count), $0, arguments, UInt32(arguments.count),
        &response)
    }
    value.count = Int(response.length)
    return StatusWord(rawValue: status)
  }

  @inline(__always)
  private func send(
    _ command: AppletCommand, to callback: CommandCallback, reply: inout ReplyBuffer, host: inout AppletHost
  )
    -> StatusWord
  {
    var response: tessera_response = tessera_response(filling: reply)
    let status: tessera_status = command.bytes.withUnsafeBufferPointer { raw in
      var fields: tessera_command = tessera_command(command, at: raw.baseAddress)
      return enter(&host) { callback($0, &fields, &response) }
    }
    reply.count = Int(response.length)
    return StatusWord(rawValue: status)
  }

  /// Runs plugin code with a fresh handle, through which this thread's service calls reach `host`.
  @inline(__always) private func enter<Result>(_ host: inout AppletHost, _ body: (Handle) -> Result) -> Result {
    let handle: Handle = Handle(handles + (host.callCount & (Self.handleCount - 1)))
    return withUnsafeMutablePointer(to: &host) { host in
      let outer: tessera_call = tessera_call_get()
      tessera_call_set(tessera_call(handle: handle, host: host))
      defer { tessera_call_set(outer) }
      return body(handle)
    }
  }
}
