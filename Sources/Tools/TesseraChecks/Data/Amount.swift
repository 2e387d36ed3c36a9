import TesseraISO7816

/// Bytes of a command that say how far a stored number moves.
struct Amount {
  /// In the command, with the high byte first.
  let positions: [Int]
  /// How far the number moves for each unit.
  let slope: Int
  /// How far it moves besides, as for a fee.
  let constant: Int
  private var model: [UInt8]

  /// - Parameter step: How far `command` moves the number.
  init(at positions: [Int], in command: [UInt8], slope: Int, step: Int) {
    (self.positions, self.slope, model) = (positions, slope, command)
    constant = step - slope * positions.reduce(0) { $0 << 8 | Int(command[$1]) }
  }

  var modulus: Int { 1 << (8 * positions.count) }

  func command(_ amount: Int) -> [UInt8] {
    var command = model
    for (position, byte) in zip(positions, amount.bigEndianBytes.suffix(positions.count)) { command[position] = byte }
    return command
  }

  /// Raises the command's sequence number, which is at that position.
  mutating func advance(at position: Int) { model[position] &+= 1 }

  func step(_ amount: Int) -> Int { constant + slope * amount }

  /// The least amount that moves the number at least that far, if these bytes can hold it.
  func reaching(_ distance: Int) -> Int? {
    let amount = ((distance - constant) * slope.signum() + abs(slope) - 1) / abs(slope)
    return (1..<modulus).contains(amount) ? amount : nil
  }
}
