import Tessera
import TesseraRuntime

@testable import TesseraPlugins

/// Treats a command's data as what a worker sends during a callback.
struct WorkerMessages: Applet {
  private final class Link: WorkerLink {
    var stream: [UInt8]

    init(_ stream: [UInt8]) { self.stream = stream }

    func send(_ message: WorkerMessage) {}

    func receive() throws(WorkerFailure) -> WorkerMessage {
      guard let message = try WorkerMessage(taking: &stream) else { throw WorkerFailure("ended") }
      return message
    }

    func excuse(_ time: Duration) {}
  }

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

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord {
    var callback = WorkerCallback(Link(command.isSelecting ? [] : Array(copying: command.data)))
    _ = try? callback.finish(services: services)
    return .success
  }
}
