import Tessera
import TestSupport
import Testing

@Suite struct ValueTests {
  @Test(arguments: [
    "00A4ff", "00 a4 FF", "00:A4:FF", "0x00 0xA4 0XFF", "0x00A4FF", "\t00\u{A0}A4FF\r\n",
    "0x00, 0xA4, 0xFF,", "00,A4,FF", "00-A4-FF", "['0x0', '0xa4', '0xff']", "{0x00, 0xA4, 0xFF}", "0x0 0xa4 0xff",
    "0x0,(byte)0xA4, (byte) 0xFF",
  ])
  func hexIsReadAsPeopleWriteIt(text: String) throws {
    #expect(try [UInt8](hex: text) == [0x00, 0xA4, 0xFF])
  }

  @Test(arguments: [
    ("00A", "column 3 is half a byte"), ("0 0A4", "column 1 is half a byte"), ("0x4A0", "column 5 is half a byte"),
    ("10, -92", "'-' at column 5"), ("0, 164, 4", "column 1 is half a byte"), ("0-0", "column 1 is half a byte"),
    ("0x80, 0x20, 16", "column 13 has no 0x"), ("[10, 20]", "'[' at column 1"), ("(byte) 16", "column 8 has no 0x"),
    ("00G4", "'G' at column 3"), ("00 0x", "0x at column 4 has no digits"), ("００", "'\\u{FF10}' at column 1"),
  ])
  func badHexNamesItsColumn(text: String, cause: String) throws {
    #expect(try failure { try [UInt8](hex: text) }.reason.contains(cause))
  }

  /// ISO 7816-4, 6.3, and EMV Book 3, annex B.
  @Test func zerosAroundDataObjectsArePadding() throws {
    #expect(try TLV.parse(bytes("00 500100 0000 5A0142 00")) == [TLV(0x50, [0]), TLV(0x5A, [0x42])])
    #expect(try TLV(bytes: bytes("00 7005 00 5A0142 00 00"))[0x5A]?.value == [0x42])
    #expect(try TLV.parse([0, 0, 0]).isEmpty)
    #expect(throws: StatusWord.wrongData) { try TLV(bytes: [0, 0]) }
  }

  @Test func largeValuesDescribeThemselvesInAFewWords() throws {
    let card = try SecureElement.probing("a")
    let values: [Any] = try [Product.Sample.badge, Fixtures.probe, card.instances[3], TLV(0x5A, [1, 2])]
    #expect(values.map { "\($0)" } == ["badge", "Probe 1", "F00000000101 (a)", "5A 0102"])
    #expect(try "\(Product(.badge))" == Product(.badge).name)
  }

  @Test func anAIDHasFiveToSixteenBytesAndSortsByThem() throws {
    let sorted = [
      "0000000000", "000000000000", "A00000000300", "A0000000030000000001", "A0000000030000000002", "A000000004",
      String(repeating: "FF", count: 16),
    ]
    #expect(try sorted.reversed().map { try AID(hex: $0) }.sorted().map(\.description) == sorted)
    for count in [0, 4, 17] {
      #expect(try failure { try AID(bytes: Array(repeating: 1, count: count)) }.reason.hasSuffix("has \(count)"))
    }
  }

  @Test(arguments: [
    "00060000", "0008000000", "000A000001AA", "000C000001AA00", "00080000000000", "000A0000000001AA",
    "000C0000000001AA0100",
  ])
  func aCommandIsWrittenBackAsItCame(hex: String) throws {
    #expect(try CommandAPDU(bytes: bytes(hex)).description == hex)
  }

  @Test func aBuiltCommandIsExtendedOnlyWhenItMustBe() throws {
    #expect(try CommandAPDU(ins: .getData, ne: 256).description == "00CA000000")
    #expect(try CommandAPDU(ins: .getData, ne: 257).description == "00CA0000000101")
    #expect(try CommandAPDU(ins: 1, data: Array(repeating: 0, count: 256), ne: 1).bytes.count == 4 + 3 + 256 + 2)
    #expect(try failure { try CommandAPDU(ins: 1, data: Array(repeating: 0, count: 65_536)) }.code == .invalidInput)
    #expect(try failure { try CommandAPDU(ins: 1, ne: -1) }.code == .invalidInput)
    #expect(try failure { try ResponseAPDU(bytes: [0x90]) }.code == .invalidInput)
  }

  @Test func tlvIsParsedAndWritten() throws {
    let encoded = try bytes("6F23840E325041592E5359532E4444463031A511BF0C0E610C4F07A0000000041010870101")
    let fci = try TLV(bytes: encoded)
    #expect(fci[.fciProprietary]?[.fciDiscretionary]?[.applicationTemplate]?[.aid]?.value.hex == "A0000000041010")
    #expect(try TLV(fci.tag, children: fci.children).bytes == encoded)
    let heads = [127, 128, 255, 256, 65_536].map {
      TLV(0x5F_C102, Array(repeating: 0, count: $0)).bytes.dropLast($0).hex
    }
    #expect(heads == ["5FC1027F", "5FC1028180", "5FC10281FF", "5FC102820100", "5FC10283010000"])
  }

  @Test(arguments: ["6F", "9F", "6F02AA", "6F80", "6F81", "6F84FFFFFFFF", "6F850000000001AA", "9FFFFFFF0100"])
  func malformedTLVIsWrongData(hex: String) throws {
    let encoded = try bytes(hex)
    #expect(throws: StatusWord.wrongData) { try TLV.parse(encoded) }
  }

  @Test func aDataGroupHasAShortAndALongLength() throws {
    for (count, head) in [(0, "800000"), (254, "8000FE"), (255, "8000FF00FF")] {
      let group = try DataGroup(identifier: 0x8000, value: Array(repeating: 1, count: count))
      #expect(group.bytes.dropLast(count).hex == head)
      #expect(try DataGroup(bytes: group.bytes) == group)
      #expect(throws: StatusWord.wrongLength) { try DataGroup(bytes: group.bytes + [0]) }
    }
  }

  @Test(arguments: [
    ("3B80800101", ""), ("3B8180018080", "80"), ("3B8580018073C821100E", "8073C82110"), ("3B021450", "1450"),
  ])
  func realATRsGiveTheirHistoricalBytes(hex: String, historical: String) throws {
    #expect(try ATR(bytes: bytes(hex)).historicalBytes.hex == historical)
  }

  @Test(arguments: [
    ("3B", "2 to 33"), ("0000", "start with"), ("3BF0", "ends inside"), ("3B0214", "announces 4"),
    ("3B80800100", "check byte"),
  ])
  func aBadATRSaysWhatIsWrong(hex: String, cause: String) throws {
    #expect(try failure { try ATR(bytes: bytes(hex)) }.reason.contains(cause))
  }
}
