import Tessera

/// An applet whose code is embedded in the card, and which uses the card-wide memory, as a virtual machine would.
///
/// A command's data is a row of steps, and its answer has each step's result. SELECT answers with the code's first byte.
package struct MemoryApplet: Applet {
  package enum Step: Sendable {
    case begin
    case commit
    case abort
    case resize(Int)
    case write([UInt8], at: Int, escapesRollback: Bool = false)

    fileprivate var object: TLV {
      switch self {
      case .begin: TLV(1, [])
      case .commit: TLV(2, [])
      case .abort: TLV(3, [])
      case .resize(let length): TLV(4, UInt32(length).bigEndianBytes)
      case .write(let bytes, let offset, let escapes): TLV(escapes ? 6 : 5, UInt32(offset).bigEndianBytes + bytes)
      }
    }
  }

  package struct Kind: LoadFileKind {
    package let name = "memory"
    package let sizeLimit = 16

    package init() {}

    package func loadFile(received bytes: [UInt8]) -> LoadFile {
      let module = module(code: bytes)
      return LoadFile(serial: LoadFile.firstSerial, aid: packageAID, origin: module.origin, modules: [module])
    }

    package func haveSameCode(_ one: LoadFile.Origin, _ other: LoadFile.Origin) -> Bool { one.source == other.source }

    package func open(_ file: LoadFile, bytes: [UInt8]) -> LoadFile {
      var file = file
      file.modules = [module(code: bytes)]
      return file
    }

    package func resume(services: borrowing AppletServices) {}
  }

  package static let aid: AID = "F00000000D01"
  package static let packageAID: AID = "F00000000D"

  private let code: [UInt8]

  package static func module(code: [UInt8] = [7]) -> Module {
    let origin = LoadFile.Origin(name: "Memory", version: "1.2", source: .embedded(kind: Kind().name, bytes: code))
    return Module(
      name: "memory", aid: aid, packageAID: packageAID, origin: origin, flags: .extendedLength,
      applet: MemoryApplet(code: code))
  }

  package static func command(_ steps: [Step]) throws -> CommandAPDU {
    try CommandAPDU(cla: 0x80, ins: 1, data: steps.flatMap(\.object.bytes), ne: 256)
  }

  /// Its install parameters are steps too. It refuses if the last one fails.
  package func install(_ installation: Installation, services: borrowing AppletServices) -> StatusWord {
    run(installation.parameters, services).last ?? 0 == 0 ? .success : .wrongData
  }

  package func process(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices)
    -> StatusWord
  {
    let answer = command.isSelecting ? Array(code.prefix(1)) : run(Array(copying: command.data), services)
    reply.replace(with: answer.span)
    return .success
  }

  private func run(_ steps: [UInt8], _ services: borrowing AppletServices) -> [UInt8] {
    ((try? TLV.parse(steps)) ?? []).map { step in
      let (number, bytes) = (Int(bigEndianBytes: step.value.prefix(4)) ?? 0, Array(step.value.dropFirst(4)))
      do throws(ServiceError) {
        switch step.tag {
        case 1: try services.begin()
        case 2: try services.commit()
        case 3: try services.abort()
        case 4: try MachineServices(services).resizeMemory(to: number)
        default:
          try MachineServices(services).write(
            bytes.span, at: number, step.tag == 6 ? .escapingRollback : .undoable, place: MemoryPlace("byte \(number)"))
        }
        return 0
      } catch {
        return UInt8(error.rawValue)
      }
    }
  }
}

extension SecureElement {
  /// A card on which the memory applet is selected.
  package static func withMemoryApplet(profile change: (inout CardProfile) -> Void = { _ in }) throws -> SecureElement {
    let card = try probing(profile: change)
    try card.install(MemoryApplet.module())
    try card.transmit(.select(MemoryApplet.aid))
    return card
  }

  /// Sends the memory applet some steps, and returns their results.
  @discardableResult package func run(_ steps: MemoryApplet.Step...) throws -> [UInt8] {
    try transmit(MemoryApplet.command(steps)).data
  }

  package var cardMemory: [UInt8] { read(\.cardMemory.all) }
}
