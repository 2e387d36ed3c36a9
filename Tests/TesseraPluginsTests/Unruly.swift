import Tessera
import TestSupport
import Testing

/// Tests/Fixtures/unruly.c, which is only ever run in a worker.
enum Unruly {
  static let select = "00A4040006F00000000A01 -> 9000"
  static let aid: AID = "F00000000A01"
  private static let compiled = Result { try Fixtures.shared("unruly") }

  static var path: String {
    get throws { try compiled.get() }
  }

  /// A card with every module installed, and the first selected.
  static func card(_ isolation: Isolation = Isolation()) throws -> SecureElement {
    let card = SecureElement(seed: 7)
    for module in try Plugin(path: path, isolation: isolation).modules { try card.install(module) }
    try card.expect(select)
    return card
  }

  static func command(_ header: String, _ text: String) -> String {
    header + [UInt8(text.utf8.count)].hex + Array(text.utf8).hex + "00"
  }
}
