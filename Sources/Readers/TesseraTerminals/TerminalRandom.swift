import TesseraCrypto
import TesseraSupport

/// A terminal's challenges and unpredictable numbers. With a seed, they repeat from run to run.
final class TerminalRandom: Sendable {
  private let stream: Lock<RandomStream>

  init(seed: UInt64?, name: String) {
    stream = Lock(RandomStream(seed: seed ?? .random(in: 0 ... .max), name: Array(name.utf8)))
  }

  func next(_ count: Int) -> [UInt8] { stream.withLock { $0.next(count) } }
}
