import Tessera

/// A step of the probe's script instruction. Its answer has what each step read, then the step's result.
package enum Step: Sendable {
  case begin
  case commit
  case abort
  case read(Character, at: UInt8 = 0)
  case resize(Character, UInt8)
  case delete(Character)
  case list
  case lifeCycle(UInt8)
  case write(Character, [UInt8], at: UInt8 = 0, flags: UInt8 = 0)

  package static func store(_ key: Character, _ value: UInt8...) -> Step { .write(key, value, flags: 1) }
  package static func storeForGood(_ key: Character, _ value: UInt8...) -> Step { .write(key, value, flags: 3) }

  private var object: TLV {
    switch self {
    case .begin: TLV(1, [])
    case .commit: TLV(2, [])
    case .abort: TLV(3, [])
    case .read(let key, let offset): TLV(4, key.utf8 + [offset])
    case .resize(let key, let length): TLV(5, key.utf8 + [length])
    case .delete(let key): TLV(6, Array(key.utf8))
    case .list: TLV(7, [])
    case .lifeCycle(let state): TLV(8, [0, state])
    case .write(let key, let value, let offset, let flags):
      TLV(.init(rawValue: 0x10 + UInt32(flags)), key.utf8 + [offset] + value)
    }
  }

  package static func command(_ steps: [Step], cla: UInt8 = 0, status: String = "0000") -> String {
    let data = steps.flatMap(\.object.bytes)
    return [cla, 0x10].hex + status + [UInt8(data.count)].hex + data.hex + "00"
  }
}

/// The probe's script instruction, in hex.
package func script(_ steps: Step..., status: String = "0000") -> String { Step.command(steps, status: status) }
