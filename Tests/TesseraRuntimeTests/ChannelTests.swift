import Tessera
import TestSupport
import Testing

@Suite struct ChannelTests {
  @Test func openIsCheckedInJavaCardsOrder() throws {
    try SecureElement.probing { $0.channels = 6 }.expect(
      """
      04700000 01 -> 6882
      07704000 01 -> 6882
      10700000 01 -> 6884
      00700000 01 00 -> 6700
      00704000    -> 6A81
      00700014    -> 6A81
      03704000    -> 6A81
      03700000 01 -> 6881
      00700000 00 -> 6C01
      00700000    -> 6C01
      00700000 01 -> 01 9000
      00700001    -> 6A86
      00700006    -> 6A86
      00700005    -> 9000
      41A40400 00 -> <18> 9000
      00700000 01 -> 02 9000
      00700000 01 -> 03 9000
      00700000 01 -> 04 9000
      00700000 01 -> 6A81
      """)
    try SecureElement.probing { $0.channels = 1 }.expect("00700000 01 -> 6881")
  }

  @Test func eachInterfaceHasTwentyChannelsOfItsOwn() throws {
    let card = SecureElement()
    for interface in CardInterface.allCases {
      let answers = try (1...20).map { _ in try card.transmit(hex: "0070000001", over: interface).description }
      #expect(answers == (1...19).map { [UInt8($0)].hex + "9000" } + ["6A81"])
    }
  }

  @Test func aProprietaryIns70IsAnOrdinaryCommand() throws {
    try SecureElement.probing("a").expect("00A40400 06 F00000000101 -> 9000\n80700000 01 -> 6D00 | process 70")
  }

  @Test func aNewChannelStartsWithTheDefaultOrWithItsOriginsApplet() throws {
    try SecureElement.probing("a", "multi").expect(
      """
      00A40400 06 F00000000101 -> 9000
      00700000 01              -> 01 9000 |   # the card manager, not A
      01060000                 -> 6D00 |
      01A40400 06 F00000000201 -> 9000
      01700000 01              -> 02 9000 | select 0/2 flags 3
      02020000                 -> F00000000201 9000
      00A40400 00              -> <18> 9000
      01A40400 06 F00000000101 -> 9000
      01700000 01              -> 6985 |
      03060000                 -> 6881
      03A40400 05 D000000000   -> 6A82
      03700000 01              -> 04 9000
      40060000                 -> 6999
      """)
  }

  @Test func aDefaultThatRefusesClosesTheNewChannel() throws {
    let card = try SecureElement.probing()
    try card.installProbe("a") { ($0.parameters, $0.defaultOn) = ([1], [Channel(1, on: .contact)]) }
    try card.expect("00700000 01 -> 6999\n01060000 -> 6881\n00700002 -> 9000")
  }

  @Test func closeDeselectsAndFreesTheChannel() throws {
    try SecureElement.probing("a").expect(
      """
      01A40400 06 F00000000101 -> 9000
      05708001 -> 6882
      02708001 -> 6881
      01708001 -> 9000 | deselect 0/1 flags 0 reason 3 sees 00
      00708001 -> 6200
      00708000 -> 6A81
      00708014 -> 6A81
      01060000 -> 6881
      00A40400 06 F00000000101 -> 9000
      """)
  }

  @Test func resetDropsEverythingWithoutDeselectAndSelectsTheDefault() throws {
    let card = try SecureElement.probing("b")
    try card.installProbe("a") { $0.defaultOn = [Channel(basicOf: .contact)] }
    try card.expect(
      """
      00220011 -> 9000 | select 0/0 flags 0; process 22
      00220122 -> 9000
      contactless
      01A40400 06 F00000000102 -> 9000
      contact
      reset | select 0/0 flags 0
      00200000 -> 00 9000
      00200100 -> 00 9000
      00700000 01 -> 6985   # the new channel's default is channel 0's, which is not multi-selectable
      contactless
      01060000 -> 6881
      00060000 -> 6D00      # the card manager
      """)
  }

  @Test func aDefaultThatRefusesLeavesChannelZeroEmpty() throws {
    let card = try SecureElement.probing()
    try card.installProbe("a") { ($0.parameters, $0.privileges) = ([1], .cardReset) }
    try card.expect("reset | select 0/0 flags 0\n00060000 -> 6999 |")
  }

  @Test func aDefaultOnBothInterfacesServesWhicheverIsInUse() throws {
    let card = try SecureElement.probing()
    try card.installProbe("a") { $0.privileges = .cardReset }
    try card.expect(
      """
      contactless
      reset | select 1/0 flags 0
      00020000 -> F00000000101 9000
      contact
      00020000 -> 6999
      reset | select 0/0 flags 0
      """)
  }

  @Test func aDefaultIsTakenOnlyFromTheCardManagerAndReturnsToIt() throws {
    let card = try SecureElement.probing()
    try card.installProbe("a") { $0.privileges = .cardReset }
    let error = try failure { try card.installProbe("b") { $0.defaultOn = [Channel(basicOf: .contactless)] } }
    #expect(error.status == .conditionsNotSatisfied)
    #expect(error.reason.contains("F00000000101 is already the default on contactless channel 0"))

    try card.setLocked(true, "F00000000101")
    try card.expect("reset |\n00060000 -> 6D00 |")
    try card.delete("F00000000101")
    try card.installProbe("b") { $0.defaultOn = [Channel(basicOf: .contactless)] }
    try card.expect("reset |\n00060000 -> 6D00 |\ncontactless\n00020000 -> F00000000102 9000")
  }

  @Test func losingTheFieldIsLosingPowerOutsideAPhone() throws {
    try SecureElement.probing("a").expect(
      """
      contactless
      00A40400 06 F00000000101 -> 9000
      00220122 -> 9000
      field lost |
      00A40400 06 F00000000101 -> 9000
      00200100 -> 00 9000
      """)
  }

  @Test func aCardWithItsOwnPowerLosesOnlyItsContactlessChannels() throws {
    let card = try SecureElement.probing("a", "b")
    card.configure { $0.hasOwnPower = true }
    try card.expect(
      """
      00A40400 06 F00000000102 -> 9000
      contactless
      01A40400 06 F00000000101 -> 9000
      01220011 -> 9000
      01220122 -> 9000
      field lost | deselect 1/1 flags 0 reason 4 sees 11
      01060000 -> 6881
      00A40400 06 F00000000101 -> 9000
      00200000 -> 00 9000
      00200100 -> 22 9000
      contact
      00020000 -> F00000000102 9000
      """)
  }

  @Test func clearOnDeselectMemoryLastsUntilTheInstanceIsSelectedNowhere() throws {
    let card = try SecureElement.probing("multi")
    try card.install(Fixtures.module("multi"), as: "F00000000202")
    try card.expect(
      """
      00A40400 06 F00000000201 -> 9000
      00220011 -> 9000
      00220122 -> 9000
      01A40400 06 F00000000201 -> 9000
      00A40400 06 F00000000202 -> 9000
      00200000 -> 00 9000   # another instance has its own
      01200000 -> 11 9000
      01708001 -> 9000
      00A40400 06 F00000000201 -> 9000
      00200000 -> 00 9000
      00200100 -> 22 9000
      """)
  }

  @Test func theReaderMakesUpTheContactlessATR() throws {
    #expect(try SecureElement().reset().description == "3B858001534553494D45")
    let jcop = try ATR(bytes: bytes("3BD518FF8191FE1FC38073C821100A"))
    let card = try SecureElement.probing { $0.atr = jcop }
    #expect(try card.reset() == jcop)
    #expect(try card.reset(over: .contactless).description == "3B8580018073C821100E")
  }
}
