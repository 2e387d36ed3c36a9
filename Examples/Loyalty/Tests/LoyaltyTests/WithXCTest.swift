import TesseraTesting
import XCTest

final class WithXCTest: XCTestCase {
  func testANewCardIsEmpty() throws {
    let card = try SecureElement(loading: "product.json")
    try card.expect("00A40400 06 F00000000401", "9000")
    try card.expect("80CA0000 02", "00 00 9000")
  }
}
