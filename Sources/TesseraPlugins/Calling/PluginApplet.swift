internal import CTesseraABI
internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime

/// A module of a plugin that runs in this process: each requirement becomes a call through the C ABI.
final class PluginApplet: Applet, @unchecked Sendable {
  private typealias Handle = UnsafePointer<tessera_instance>
  private typealias CommandCallback =
    @convention(c) (
      Handle?, UnsafePointer<tessera_command>?, UnsafeMutablePointer<tessera_response>?
    ) -> tessera_status

  /// Handles are alike but for their address, and are never changed or freed. Successive callbacks get successive
  /// ones, so a handle that a plugin kept is safe to read, and is recognised unless it is a multiple of this many old.
  private static var handleCount: Int { 256 }

  private let module: tessera_module
  private let handles: UnsafeMutablePointer<tessera_instance> = .allocate(capacity: handleCount)

  init(_ module: tessera_module) {
    self.module = module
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
    guard let callback = module.personalize else {
      host.explain("the module takes no personalization")
      return .functionNotSupported
    }
    return send(command, to: callback, reply: &reply, host: &host)
  }

  func upgrade(from dataVersion: UInt32, host: inout AppletHost) -> StatusWord {
    guard let callback = module.upgrade else {
      host.explain("the module has data version \(module.data_version), and no upgrade from version \(dataVersion)")
      return .functionNotSupported
    }
    return StatusWord(rawValue: enter(&host) { callback($0, dataVersion) })
  }

  @inline(__always)
  private func send(
    _ command: AppletCommand, to callback: CommandCallback, reply: inout ReplyBuffer, host: inout AppletHost
  )
    -> StatusWord
  {
    let (header, channel): (CommandHeader, Channel) = (command.header, command.channel)
    let flags: UInt32 =
      (command.isSelecting ? TESSERA_COMMAND_SELECTING : 0) | (header.isExtended ? TESSERA_COMMAND_EXTENDED : 0)
    var response: tessera_response = tessera_response(
      size: abiSize(of: tessera_response.self), capacity: UInt32(ReplyBuffer.capacity), data: reply.storage, length: 0,
      reserved: 0)
    let status: tessera_status = command.bytes.withUnsafeBufferPointer { raw in
      var fields: tessera_command = tessera_command(
        size: abiSize(of: tessera_command.self), flags: flags,
        data: raw.baseAddress?.advanced(by: header.dataRange.lowerBound), raw: raw.baseAddress,
        data_length: UInt32(header.nc), raw_length: UInt32(raw.count), ne: UInt32(header.ne), cla: header.cla.rawValue,
        ins: header.ins.rawValue, p1: header.p1, p2: header.p2, base_class: header.cla.base,
        channel: UInt8(channel.number),
        interface_id: channel.interface.rawValue, reserved: (0, 0, 0, 0, 0))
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

@inline(__always) func abiSize<Struct>(of type: Struct.Type) -> UInt32 { UInt32(MemoryLayout<Struct>.stride) }

extension tessera_selection {
  fileprivate init(_ selection: Selection, reason: DeselectReason?) {
    let flags: UInt32 =
      (selection.isInstanceActiveElsewhere ? TESSERA_INSTANCE_ACTIVE_ELSEWHERE : 0)
      | (selection.isModuleActiveElsewhere ? TESSERA_MODULE_ACTIVE_ELSEWHERE : 0)
    self.init(
      size: abiSize(of: Self.self), flags: flags, reason: reason?.rawValue ?? 0,
      channel: UInt8(selection.channel.number),
      interface_id: selection.channel.interface.rawValue, reserved: (0, 0))
  }
}
