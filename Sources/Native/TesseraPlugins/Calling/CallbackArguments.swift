internal import CTesseraABI
import TesseraISO7816
import TesseraRuntime

// What a callback is given, in-process and isolated alike. Each struct starts as zeros, so it may grow in its header.

func abiSize<Struct>(of type: Struct.Type) -> UInt32 { UInt32(MemoryLayout<Struct>.stride) }

extension tessera_selection {
  init(_ selection: Selection, reason: DeselectReason?) {
    self.init()
    size = abiSize(of: Self.self)
    if selection.isInstanceActiveElsewhere { flags |= TESSERA_INSTANCE_ACTIVE_ELSEWHERE }
    if selection.isModuleActiveElsewhere { flags |= TESSERA_MODULE_ACTIVE_ELSEWHERE }
    self.reason = reason?.rawValue ?? 0
    channel = UInt8(selection.channel.number)
    interface_id = selection.channel.interface.rawValue
  }
}

extension tessera_command {
  /// `start` is where the command's bytes are.
  @inline(__always) init(_ command: AppletCommand, at start: UnsafePointer<UInt8>?) {
    let header = command.header
    self.init()
    size = abiSize(of: Self.self)
    flags = (command.isSelecting ? TESSERA_COMMAND_SELECTING : 0) | (header.isExtended ? TESSERA_COMMAND_EXTENDED : 0)
    if command.isFrame { flags |= TESSERA_COMMAND_FRAME }
    data = start?.advanced(by: command.dataRange.lowerBound)
    raw = start
    data_length = UInt32(command.dataRange.count)
    raw_length = UInt32(command.bytes.count)
    ne = UInt32(header.ne)
    cla = header.cla.rawValue
    ins = header.ins.rawValue
    p1 = header.p1
    p2 = header.p2
    base_class = header.cla.base
    channel = UInt8(command.channel.number)
    interface_id = command.channel.interface.rawValue
  }
}

extension tessera_response {
  init(filling storage: UnsafeMutablePointer<UInt8>) {
    self.init()
    size = abiSize(of: Self.self)
    capacity = UInt32(ReplyBuffer.capacity)
    data = storage
  }
}
