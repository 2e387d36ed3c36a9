/// `javacard.framework.SensitiveArrays`. No fault can be injected into this card's memory, so every check passes.
enum SensitiveArraysMethod: String, NativeMethod {
  case isIntegritySensitiveArraysSupported, makeIntegritySensitiveArray, isIntegritySensitive, assertIntegrity,
    clearArray

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .isIntegritySensitiveArraysSupported: return 1
    case .makeIntegritySensitiveArray:
      let kind = try machine.arrayKind(arguments[0])
      guard arguments[1] == HeapObject.Lifetime.persistent.rawValue else {
        return Int(try machine.makeTransient(kind, length: arguments[2], event: arguments[1], traits: .sensitive))
      }
      return Int(try machine.make(HeapObject(kind, length: arguments[2], traits: .sensitive)).reference)
    case .isIntegritySensitive: return try machine.object(arguments.reference(0)).traits.contains(.sensitive).cell
    case .assertIntegrity, .clearArray:
      guard try machine.object(arguments.reference(0)).traits.contains(.sensitive) else {
        throw machine.raise(.illegalSystemValue, "it is no integrity-sensitive array")
      }
      let array = try machine.anyArray(arguments.reference(0))
      guard self == .clearArray else { return 0 }
      let zeros = [UInt8](repeating: 0, count: array.size)
      machine.heap.effort += zeros.count / 8
      try machine.write(zeros.span, to: ByteRange(array: array, offsets: zeros.indices))
      return array.length
    }
  }
}
