import Tessera
import TesseraCrypto
import TesseraSupport
import Testing

/// The seeds of the cards that a test makes with none. All follow from the run's one seed, which `TESSERA_SEED` sets.
///
/// Each test and each template has a series of its own, so its cards are the same whatever else runs, and in any order.
enum DrawnSeeds {
  private static let drawn: UInt64 = .random(in: 0 ... .max)
  /// How many cards each series has had.
  private static let counts: Lock<[String: UInt64]> = Lock([:])

  static var runSeed: UInt64 {
    get throws(TesseraError) {
      guard let text = Invocation.variable("TESSERA_SEED"), !text.isEmpty else { return drawn }
      guard let seed = UInt64(typed: text) else {
        throw .invalid(.outOfRange, "TESSERA_SEED is a whole number, not \"\(text.printable)\"")
      }
      return seed
    }
  }

  /// The seed that is given, or else the next of a series, which by default is that of the running test.
  static func next(unless given: UInt64?, in series: String = runningTest) throws(TesseraError) -> UInt64 {
    if let given { return given }
    let run = try runSeed
    let count = counts.withLock { counts in
      defer { counts[series, default: 0] += 1 }
      return counts[series] ?? 0
    }
    guard count > 0 || !series.isEmpty else { return run }
    var stream = RandomStream(seed: run, epoch: count, name: Array(series.utf8))
    return UInt64(bigEndianBytes: stream.next(8)) ?? run
  }

  /// Empty outside Swift Testing. XCTest runs its tests one after another, so they can share a series.
  private static var runningTest: String {
    guard let test = Test.current else { return "" }
    // Only its description tells the cases of a parameterized test apart. Addresses in that differ from run to run.
    let testCase = Test.Case.current.flatMap { $0.isParameterized ? String(describing: $0) : nil }
    let arguments = testCase?.replacing(/context at \$\w+|0x0000\w{12}/, with: "")
    return ([test.id.moduleName] + test.id.nameComponents + [arguments ?? ""]).joined(separator: "/")
  }
}
