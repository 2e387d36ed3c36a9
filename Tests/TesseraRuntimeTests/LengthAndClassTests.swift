import Tessera
import TestSupport
import Testing

@Suite struct LengthAndClassTests {
  // The probe describes a command as: CLA, base class, channel, interface, flags, Nc (2), Ne (3), raw bytes.

  @Test func theSevenShapesReachTheAppletParsedAndRaw() throws {
    try SecureElement.probing("wide").expect(
      """
      00A40400 06 F00000000301 00 -> 9000
      00030000                    -> 0000000000 0000 000000 00030000 9000
      00030000 00                 -> 0000000000 0000 000100 0003000000 9000
      00030000 7F                 -> 0000000000 0000 00007F 000300007F 9000
      00030000 01 AA              -> 0000000000 0001 000000 0003000001AA 9000
      00030000 01 AA 00           -> 0000000000 0001 000100 0003000001AA00 9000
      00030000 000000             -> 0000000002 0000 010000 00030000000000 9000
      00030000 000001 AA          -> 0000000002 0001 000000 00030000000001AA 9000
      00030000 000001 AA 0000     -> 0000000002 0001 010000 00030000000001AA0000 9000
      00030000 000001 AA 0123     -> 0000000002 0001 000123 00030000000001AA0123 9000
      """)
  }

  @Test func malformedCommandsGet6700AndReachNoApplet() throws {
    try SecureElement.probing("wide").expect(
      """
      00A40400 06 F00000000301 00 -> 9000
                                  -> 6700 |
      00A404                      -> 6700 |
      800100                      -> 6700 |
      800100000501                -> 6700 |
      000A0000 02 AA              -> 6700 |
      000A0000 01 AA 00 00        -> 6700 |
      00080000 00 00              -> 6700 |
      000C0000 000001 AA 00       -> 6700 |
      000C0000 000000 0000        -> 6700 |
      000C0000 00FFFF AA          -> 6700 |
      00020000 00                 -> F00000000301 9000
      00A40400 80 \(String(repeating: "F0", count: 128)) -> 6A82
      """)
  }

  @Test func extendedLengthIsOptInAndHasACeiling() throws {
    let data = { (count: Int) in UInt16(count).bigEndianBytes.hex + String(repeating: "AB", count: count) }
    try SecureElement.probing("a", "wide") { $0.maximumDataLength = 300 }.expect(
      """
      00A40400 06 F00000000101 00  -> 9000
      00010000 000001 AA 0000      -> 6700 |
      00A40400 06 F00000000301 00  -> 9000
      00010000 00 \(data(300)) 0000 -> <300> 9000
      00010000 00 \(data(301)) 0000 -> 6700 |
      00CA0200 000000              -> <301> 61D3
      """)
  }

  @Test(arguments: [256, 32_767, 32_768, 65_535]) func extendedEchoIsWholeAndExact(count: Int) throws {
    let card = try SecureElement.probing("wide")
    try card.transmit(.select("F00000000301"))
    var generator = SeededGenerator(seed: 1)
    let data = generator.bytes(count)
    #expect(try card.transmit(CommandAPDU(ins: 1, data: data, ne: 65_536)) == ResponseAPDU(data))
  }

  @Test func theClassGivesTheChannelAndIsNotEdited() throws {
    try SecureElement.probing("multi").expect(
      """
      00A40400 06 F00000000201 -> 9000
      01A40400 06 F00000000201 -> 9000
      40A40400 06 F00000000201 -> 9000
      4FA40400 06 F00000000201 -> 9000
      01030000 -> 01 00 01 <11> 9000
      81030000 -> 81 80 01 <11> 9000
      84030000 -> 84 84 00 <11> 9000
      4F030000 -> 4F 00 13 <11> 9000
      C0030000 -> C0 80 04 <11> 9000
      E0030000 -> E0 84 04 <11> 9000
      60030000 -> 60 08 04 <11> 9000
      D0030000 -> D0 90 04 <11> 9000
      contactless
      00A40400 06 F00000000201 -> 9000
      00030000 -> 00 00 00 01 <10> 9000
      """)
  }

  @Test func proprietaryClassesAndEveryInstructionPassThrough() throws {
    try SecureElement.probing("joiner").expect(
      """
      00A40400 06 F00000000401 -> 9000
      00060000 -> 9000 | process 06
      80060000 -> 9000 | process 06
      A0060000 -> 9000 | process 06
      94060000 -> 9000 | process 06
      90600000 -> 6D00 | process 60
      009F0000 -> 6D00 | process 9F
      00C20000 -> 6D00 | process C2
      """)
  }

  @Test func reservedClassesAndClosedChannelsAreRefused() throws {
    try SecureElement().expect(
      """
      20060000    -> 6E00
      3F060000    -> 6E00
      FFCA0000 00 -> 6E00
      01060000    -> 6881
      E0060000    -> 6881
      """)
  }
}
