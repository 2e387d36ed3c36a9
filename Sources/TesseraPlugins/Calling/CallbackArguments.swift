internal import CTesseraABI
import TesseraISO7816
import TesseraRuntime

// What a callback is given, and what stands in for one that a module lacks, in-process and isolated alike.

@inline(__always) func abiSize<Struct>(of type: Struct.Type) -> UInt32 { UInt32(MemoryLayout<Struct>.stride) }

extension tessera_selection {
  init(_ selection: Selection, reason: DeselectReason?) {
    let flags: UInt32 =
      (selection.isInstanceActiveElsewhere ? TESSERA_INSTANCE_ACTIVE_ELSEWHERE : 0)
      | (selection.isModuleActiveElsewhere ? TESSERA_MODULE_ACTIVE_ELSEWHERE : 0)
    self.init(
      size: abiSize(of: Self.self), flags: flags, reason: reason?.rawValue ?? 0,
      channel: UInt8(selection.channel.number),
      interface_id: selection.channel.interface.rawValue, reserved: (0, 0))
  }
}

extension tessera_command {
  /// `raw` is where the command's bytes are.
  @inline(__always) init(_ command: AppletCommand, at raw: UnsafePointer<UInt8>?) {
    let (header, channel): (CommandHeader, Channel) = (command.header, command.channel)
    let flags: UInt32 =
      (command.isSelecting ? TESSERA_COMMAND_SELECTING : 0) | (header.isExtended ? TESSERA_COMMAND_EXTENDED : 0)
    self.init(
      size: abiSize(of: Self.self), flags: flags, data: raw?.advanced(by: header.dataRange.lowerBound), raw: raw,
      data_length: UInt32(header.nc), raw_length: UInt32(command.bytes.count), ne: UInt32(header.ne),
      cla: header.cla.rawValue,
      ins: header.ins.rawValue, p1: header.p1, p2: header.p2, base_class: header.cla.base,
      channel: UInt8(channel.number),
      interface_id: channel.interface.rawValue, reserved: (0, 0, 0, 0, 0))
  }
}

extension tessera_response {
  @inline(__always) init(filling reply: borrowing ReplyBuffer) {
    self.init(
      size: abiSize(of: Self.self), capacity: UInt32(ReplyBuffer.capacity), data: reply.storage, length: 0, reserved: 0)
  }
}

extension AppletHost {
  mutating func refusePersonalization() -> StatusWord {
    explain("the module takes no personalization")
    return .functionNotSupported
  }

  mutating func refuseUpgrade(from dataVersion: UInt32) -> StatusWord {
    explain(
      "the module has data version \(card.registry[current].module.dataVersion), and no upgrade from version \(dataVersion)"
    )
    return .functionNotSupported
  }
}
