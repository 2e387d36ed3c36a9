import Tessera
import TesseraRuntime

@testable import TesseraPlugins

/// Treats a command's data as what a worker sends during a callback.
struct WorkerMessages: BuiltInApplet {
  private static let module = Module(
    name: "worker", aid: "F00000000101", packageAID: "F000000001", flags: .extendedLength, clearOnDeselectSize: 2,
    clearOnResetSize: 3, applet: WorkerMessages())

  static func deliver(_ stream: [UInt8]) throws {
    var profile = CardProfile.standard
    profile.persistentMemory = 4096
    let card = try SecureElement(profile: profile, seed: 1)
    try card.install(module)
    try card.transmit(.select(module.aid))
    try card.transmit(CommandAPDU(cla: 0x80, ins: 1, data: Array(stream.prefix(65_535))))
  }

  func respond(to command: AppletCommand, host: inout AppletHost) throws(StatusWord) -> ResponseAPDU {
    var stream = command.isSelecting ? [] : Array(copying: command.data)
    while let message = try? WorkerMessage(taking: &stream) {
      _ = try? host.answer(message)
      try? host.takeTransientMemory(from: message)
    }
    return ResponseAPDU([], status: .success)
  }
}
