import TesseraRuntime

/// `javacard.security.RandomData`, and its `OneShot`. Every algorithm draws from the card's seeded stream.
enum RandomMethod: String, NativeMethod {
  enum Factory: String, NativeMethod {
    case getInstance

    func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
      guard algorithms.contains(arguments[0]) else { throw machine.noSuchAlgorithm(arguments[0]) }
      return try Engine.make(.random, [arguments[0]], &machine)
    }
  }

  /// From `ALG_PSEUDO_RANDOM` to `ALG_KEYGENERATION`.
  private static let algorithms: ClosedRange<Int> = 1...6

  case open, close
  case getAlgorithm, generateData, nextBytes, setSeed

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .open:
      guard Self.algorithms.contains(arguments[0]) else { throw machine.noSuchAlgorithm(arguments[0]) }
      return try Engine.open([arguments[0]], &machine)
    case .close: try Engine.close(arguments.this, &machine)
    case .getAlgorithm: return try Engine(arguments.this, &machine).algorithm
    case .setSeed:
      _ = try (Engine(arguments.this, &machine), machine.range(arguments, 1))
      machine.heap.effort += 100
      machine.heap.services.applet.noteIgnored("the seed of a RandomData, since the card's own decides what is drawn")
    case .generateData, .nextBytes:
      let (_, target) = try (Engine(arguments.this, &machine), machine.range(arguments, 1))
      guard target.count > 0 else { throw machine.raise(.illegalCryptoValue, "it asks for no bytes") }
      let bytes = try machine.draw(target.count)
      try machine.write(bytes.span, to: target)
      return target.offsets.upperBound
    }
    return 0
  }
}
