/// `javacard.framework.Util`. Each method checks all its ranges before it writes.
enum UtilMethod: String, NativeMethod {
  case arrayCompare, arrayCopy, arrayCopyNonAtomic, arrayFill, arrayFillNonAtomic, getShort, setShort, makeShort

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    // The bytes go through this, so the two ends of a copy may overlap.
    let transfer = machine.heap.workspace.transfer
    let target: ByteRange
    switch self {
    case .makeShort: return arguments[0] << 8 | arguments[1] & 0xFF
    case .getShort:
      let source = try machine.range(arguments.reference(0), from: arguments[1], count: 2)
      machine.heap.read(source.offsets, of: source.array, into: transfer)
      return Int(transfer[0]) << 8 | Int(transfer[1])
    case .arrayCompare: return try Self.compare(arguments, on: &machine)
    case .arrayCopy, .arrayCopyNonAtomic:
      let source = try machine.range(arguments.reference(0), from: arguments[1], count: arguments[4])
      target = try machine.range(arguments, 2)
      machine.heap.read(source.offsets, of: source.array, into: transfer)
    case .arrayFill, .arrayFillNonAtomic:
      target = try machine.range(arguments, 0)
      transfer.update(repeating: UInt8(truncatingIfNeeded: arguments[3]), count: target.count)
    case .setShort:
      target = try machine.range(arguments.reference(0), from: arguments[1], count: 2)
      transfer[0] = UInt8(truncatingIfNeeded: arguments[2] >> 8)
      transfer[1] = UInt8(truncatingIfNeeded: arguments[2])
    }
    let bytes = UnsafeBufferPointer(start: transfer, count: target.count)
    if self == .arrayCopyNonAtomic || self == .arrayFillNonAtomic {
      try machine.writeNonAtomically(bytes.span, to: target)
    } else {
      try machine.write(bytes.span, to: target)
    }
    return target.offsets.upperBound
  }

  /// Bytes are signed here, so 80 is less than 01.
  private static func compare(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let left = try machine.range(arguments.reference(0), from: arguments[1], count: arguments[4])
    let right = try machine.range(arguments, 2)
    machine.heap.effort += left.count
    for (leftOffset, rightOffset) in zip(left.offsets, right.offsets) {
      let one = Int8(bitPattern: machine.heap.byte(at: leftOffset, of: left.array))
      let other = Int8(bitPattern: machine.heap.byte(at: rightOffset, of: right.array))
      if one != other { return one < other ? -1 : 1 }
    }
    return 0
  }
}
