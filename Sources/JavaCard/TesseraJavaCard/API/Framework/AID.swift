import TesseraRuntime

/// `javacard.framework.AID`.
enum AIDMethod: String, NativeMethod {
  static let lengths: ClosedRange<Int> = 5...16
  /// The bytes that name the provider.
  private static let ridLength: Int = 5

  case construct = "<init>"
  case equalsObject = "equals(Ljava/lang/Object;)Z"
  case equalsBytes = "equals([BSB)Z"
  case ridEquals = "RIDEquals"
  case partialEquals, getBytes, getPartialBytes

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let object = try machine.object(arguments.this)
    let own = machine.heap.aidBytes(in: object)
    switch self {
    case .construct:
      guard Self.lengths.contains(arguments[3]) else {
        throw machine.raise(.illegalSystemValue, "an AID has 5 to 16 bytes, not \(arguments[3])")
      }
      let counted = try [UInt8(arguments[3])] + machine.bytes(arguments, 1)
      let whole = try machine.ownInstance(arguments.this, withCells: InstanceRecord.aidCells)
      try machine.write(counted.span, to: ByteRange(array: whole, offsets: counted.indices))
      return 0
    case .equalsObject: return (try machine.aidBytes(arguments.reference(1)) == own).cell
    case .ridEquals:
      return (try machine.aidBytes(arguments.reference(1))?.starts(with: own.prefix(Self.ridLength)) == true).cell
    case .equalsBytes, .partialEquals:
      guard arguments.reference(1) != 0 else { return 0 }
      let other = try machine.bytes(arguments, 1)
      return (self == .equalsBytes ? own == other : own.starts(with: other)).cell
    case .getBytes: return try machine.output(own, arguments, 1)
    case .getPartialBytes:
      let (start, length) = (arguments[1], arguments[4])
      guard (0...own.count).contains(start), length >= 0 else {
        throw machine.raise(
          .arrayIndexOutOfBoundsException, "\(length) bytes from index \(start) of an AID of \(own.count)")
      }
      // A length of 0 asks for all the rest.
      return try machine.output(Array(own[start...].prefix(length == 0 ? own.count : length)), arguments, 2)
    }
  }
}

extension Machine {
  /// Nil for null, and for an object that is no `AID`.
  mutating func aidBytes(_ reference: Reference) throws(Interruption) -> [UInt8]? {
    guard heap.current(reference) != 0 else { return nil }
    let object = try object(reference)
    guard mayUse(object) else { throw refusal("use", object) }
    return object.fits(.instance, .aid) ? heap.aidBytes(in: object) : nil
  }
}
