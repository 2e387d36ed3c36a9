import Tessera
import Testing

/// `careless.c`, built with debug data.
package enum Careless {
  package static let select = "00A4040006F00000000D01"
  private static let compiled = Result {
    try Fixtures.shared("careless", flags: ["-g"])
  }

  package static var path: String {
    get throws { try compiled.get() }
  }

  /// With both modules installed, and the first selected.
  package static func card(_ isolation: Isolation?, seed: UInt64 = 7) throws -> SecureElement {
    let card = SecureElement(seed: seed)
    try card.install(Plugin(path: path, isolation: isolation))
    try card.expect(select + " -> 9000")
    return card
  }
}
