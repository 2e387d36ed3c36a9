import Tessera
import TestSupport
import Testing

@Suite struct MisuseTests {
  @Test(arguments: [
    ("02", "06 9000", "the key is null"), ("03", "06 9000", "must have 1 to 64 bytes"),
    ("04", "06 9000", "the data to write is null"), ("05", "06 9000", "the length is null"),
    ("06", "06 9000", "the output buffer is null"), ("07", "06 9000", "sizeof(tessera_crypto)"),
    ("08", "06 9000", "there is no kind 9"), ("09", "02 9000", "needs 4294967304 more bytes"),
    ("0A", "07 9000", "not this callback's"), ("0B", "6F00", "does not fit its buffer"),
    ("0C", "06 9000", "65537 bytes are more than the 65536"),
  ])
  func misuseIsAnErrorThatTheTraceExplains(kind: String, answer: String, explanation: String) throws {
    let card = try SecureElement.probing("a")
    let trace = Trace(of: card)
    try card.expect("00A40400 06 F00000000101 -> 9000\n0040\(kind)00 -> \(answer)\n00020000 -> F00000000101 9000")
    #expect(trace.faults.count == 1 && trace.faults[0].contains(explanation), "\(trace.faults)")
    #expect(card.records(of: "F00000000101").isEmpty)
  }

  @Test func aLongLogLineIsCut() throws {
    try SecureElement.probing("a").expect(
      "00A40400 06 F00000000101 -> 9000\n00400D00 -> 00 9000 | process 40; " + String(repeating: "x", count: 1024))
  }

  @Test func aHandleKeptFromAnEarlierCallIsRefusedEvenAfterItsCardIsGone() throws {
    do {
      let card = try SecureElement.probing("a")
      try card.expect("00A40400 06 F00000000101 -> 9000\n00400000 -> 00 9000\n00400100 -> 07 9000")
      #expect(card.records(of: "F00000000101").isEmpty)
    }
    let other = try SecureElement.probing("b")
    try other.expect("00A40400 06 F00000000102 -> 9000\n00400100 -> 07 9000")
    #expect(other.records(of: "F00000000102").isEmpty)
  }
}
