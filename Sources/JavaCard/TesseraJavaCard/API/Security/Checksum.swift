internal import CTesseraZlib
import TesseraISO7816

/// `javacard.security.Checksum`: the two CRCs of ISO 3309. The state is the register, which starts as 0.
enum ChecksumMethod: String, NativeMethod {
  enum Factory: String, NativeMethod {
    case getInstance

    func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
      _ = try size(of: arguments[0], &machine)
      return try Engine.make(.crc, [arguments[0]], &machine)
    }
  }

  case start = "init"
  case getAlgorithm, update, doFinal

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let engine = try Engine(arguments.this, &machine)
    guard self != .getAlgorithm else { return engine.algorithm }
    let size = try Self.size(of: engine.algorithm, &machine)
    let input = try machine.message(arguments, 1)
    machine.heap.effort += 100 + 4 * input.count
    guard self != .start else {
      guard input.count == size else { throw machine.raise(.illegalCryptoValue, "the initial value has \(size) bytes") }
      try engine.setState(.progress, to: input, &machine)
      return 0
    }

    let old = UInt32(bigEndianBytes: engine.state(.progress, machine)) ?? 0
    let register =
      size == 2
      ? Self.crc16(UInt16(truncatingIfNeeded: old), input).bigEndianBytes : Self.crc32(old, input).bigEndianBytes
    let count = self == .doFinal ? try machine.output(register.map(~), arguments, 4) : 0
    try engine.setState(.progress, to: self == .doFinal ? [] : register, &machine)
    return count
  }

  /// `ALG_ISO3309_CRC16` is 1, and `ALG_ISO3309_CRC32` is 2.
  private static func size(of algorithm: Int, _ machine: inout Machine) throws(Interruption) -> Int {
    guard algorithm == 1 || algorithm == 2 else { throw machine.noSuchAlgorithm(algorithm) }
    return 2 * algorithm
  }

  /// The polynomial is 1021, and nothing is reflected.
  private static func crc16(_ register: UInt16, _ bytes: [UInt8]) -> UInt16 {
    bytes.reduce(register) { register, byte in
      (0..<8).reduce(register ^ UInt16(byte) << 8) { bits, _ in bits << 1 ^ (bits & 0x8000 == 0 ? 0 : 0x1021) }
    }
  }

  /// zlib takes and gives the complement of the register.
  private static func crc32(_ register: UInt32, _ bytes: [UInt8]) -> UInt32 {
    bytes.isEmpty ? register : ~UInt32(CTesseraZlib.crc32(UInt(~register), bytes, UInt32(bytes.count)))
  }
}
