import Tessera
import TestSupport
import Testing

@Suite struct PPSETests {
  let selectPPSE = "00A40400 0E 325041592E5359532E4444463031 00"

  func card(_ entries: (aid: AID, details: String)...) throws -> SecureElement {
    let card = SecureElement()
    for entry in entries {
      let details = try TLV.parse(bytes(entry.details))
      try card.installProbe("a") { ($0.aid, $0.directoryEntry) = (entry.aid, details) }
    }
    return card
  }

  @Test func itListsTheActivatedPaymentInstancesAtEachSelect() throws {
    let card = try card(("A0000000031010", "870102"), ("A0000000041010", "870101"))
    try card.install(Fixtures.module("b"))
    try card.expect("contactless\n\(selectPPSE) -> <23> 610C4F07A0000000031010870102 610C4F07A0000000041010870101 9000")
    try card.setActivated(false, for: "A0000000031010")
    try card.expect(
      """
      \(selectPPSE) -> <37> 9000
      00A40400 07 A0000000031010 -> 9000
      contactless
      \(selectPPSE) -> 6F23840E325041592E5359532E4444463031A511BF0C0E610C4F07A0000000041010870101 9000
      00A40400 07 A0000000031010 -> 6A82 |
      """)
  }

  @Test func withNothingToListItIsNotFound() throws {
    try SecureElement().expect("\(selectPPSE) -> 6A82")
    let card = try card(("A0000000031010", ""))
    card.configure { $0.filters[.contactless] = ["325041592E5359532E4444463031"] }
    try card.expect("\(selectPPSE) -> <34> 9000\ncontactless\n\(selectPPSE) -> 6A82")
  }

  @Test func lockingDeactivatesAndOnlyWhatCanBeReachedIsActivated() throws {
    let card = try card(("A0000000031010", ""))
    try card.install(Fixtures.module("wired"))
    try card.setLocked(true, "A0000000031010")
    #expect(try failure { try card.setActivated(true, for: "A0000000031010") }.reason == "A0000000031010 is locked")
    #expect(try failure { try card.setActivated(true, for: "F00000000501") }.reason == "F00000000501 is contact only")
    try card.setLocked(false, "A0000000031010")
    try card.expect("\(selectPPSE) -> 6A82")
  }

  @Test(.needsTestData) func aPublishedFCIIsReproduced() throws {
    let expected = try bytes(String(decoding: testData("emv/ppse-fci.hex"), as: UTF8.self))
    try card(("A0000000041010", "500A" + "Mastercard".utf8.hex + "870101")).expect(
      "\(selectPPSE) -> \(expected.hex) 9000")
  }
}
