import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct TransitTests {
  let aid: AID = "D2760000850100"
  let card: SecureElement
  let gate = FareGate(number: 42)

  init() throws { card = try .holding(.transit) }

  /// The session that libfreefare accepted, with a zero key, A = A0 to AF and B = B0 to BF.
  @Test func aKnownSessionIsReproduced() throws {
    let card = try SecureElement(profile: .standard, uid: bytes("04112233445566"))
    try card.install(Product(.transit))
    try card.supplyRandom(Array(0xB0...0xBF), to: aid)
    try card.expect(
      """
      00A40400 07 D2760000850100 -> 9000
      90AA0000 01 00 00 -> B273634FE034B00345ACB9673D758389 91AF
      90AF0000 20 69322178C140FC14E4C335FE7449ABB83625816894051CE9A6F08E9211CFED58 00 -> 143B7B83BE36477908F62AE3B2AC5683 9100
      90510000 00       -> 2F5970BCA5B120B4009DAA713F9813A6 9100
      90CA0000 05 F12345 03 82 00 -> C0EC2E6E9AB80A97 9100
      """)
    #expect(desfireCRC(Array("123456789".utf8)).hex == "D9C60B34")
  }

  struct Recording: Decodable {
    let key: String
    let rndA: String
    let derived: [String: String]
    let exchanges: [[String: String]]
  }

  /// The recordings are in native framing, which has the command's code, and the status, before the data.
  @Test(.needsTestData) func recordingsOfARealCardAreReproducedOnBothSides() async throws {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    let recordings = try decoder.decode([Recording].self, from: testData("desfire/ev1-aes.json"))
    try #require(recordings.map(\.exchanges.count) == [2, 10])
    for recording in recordings {
      let card = try SecureElement.holding(.transit)
      let groups = [(0xA001, "010000 0F 82"), (0xA002, "010000 00 \(recording.key) 00")]
      try card.personalize(aid, with: groups.map { try DataGroup(identifier: UInt16($0), value: bytes($1)) })
      try card.supplyRandom(bytes(#require(recording.derived["rnd_b"])), to: aid)
      try card.expect("00A40400 07 D2760000850100 -> 9000\n905A0000 03 010000 00 -> 9100")
      let session = try await DESFireSession(
        card: Reader(card.fork(), interface: .contact), keyNumber: 0, key: bytes(recording.key),
        challenge: bytes(recording.rndA))
      #expect(session.sessionKey.hex == recording.derived["session_key"])
      for exchange in recording.exchanges {
        let (command, response) = try (bytes(#require(exchange["command"])), bytes(#require(exchange["response"])))
        let answer = try card.transmit(
          CommandAPDU(cla: 0x90, ins: .init(rawValue: command[0]), data: Array(command.dropFirst()), ne: 256))
        #expect(answer.bytes.hex == (response.dropFirst() + [0x91, response[0]]).hex)
      }
    }
  }

  @Test func theGateDebitsAndLogsUntilThePurseIsEmpty() async throws {
    let (reader, time) = (Reader(card), Date(timeIntervalSince1970: 1_800_000_000))
    #expect(try await gate.journeys(of: reader).isEmpty)
    for _ in 1...16 { try await gate.admit(reader, fare: 125, time: time) }
    let writes = card.writeCount
    #expect(try await failure { try await gate.admit(reader, fare: 1) }.code == .insufficientFunds)
    #expect(card.writeCount == writes)
    let journeys = try await gate.journeys(of: reader)
    #expect(journeys.map(\.balance) == (0..<10).reversed().map { 125 * $0 })
    #expect(journeys.allSatisfy { $0.gate == 42 && $0.fare == 125 && $0.time == time })
  }

  @Test(arguments: [0, 10]) func thePurseAndTheLogAgreeWhereverThePowerFails(earlierRides: Int) async throws {
    for _ in 0..<earlierRides { try await gate.admit(Reader(card), fare: 0) }
    let places = try await tear(card) {
      try await gate.admit(Reader($0), fare: 275)
    } check: { card, cut in
      let (balance, journeys) = try await (gate.balance(of: Reader(card)), gate.journeys(of: Reader(card)))
      #expect(balance == (cut == .afterWrite(3) ? 1725 : 2000))
      #expect(journeys.map(\.fare).reduce(0, +) == 2000 - balance)
    }
    #expect(places == 6)
  }

  func session(key number: UInt8) async throws -> DESFireSession<Reader> {
    try card.expect("contactless\n00A40400 07 D2760000850100 -> 9000\n905A0000 03 E7557E 00 -> 9100")
    return try await DESFireSession(
      card: Reader(card), keyNumber: number, key: Array(number << 4...number << 4 | 15), challenge: Array(1...16))
  }

  @Test func changesWaitForCommitAndAreDroppedByAbortAnErrorOrLeaving() async throws {
    let endings: [(inout DESFireSession<Reader>) async throws -> Void] = [
      { try await $0.send(.abortTransaction) }, { _ = try? await $0.send(.getValue, [9]) },
      { _ in try await Reader(card).sendFrames(.selectApplication, [0xE7, 0x55, 0x7E]) },
    ]
    for ending in endings {
      var session = try await session(key: 2)
      try await session.send(.credit, [1], payload: [5, 0, 0, 0], mode: .encrypted)
      #expect(try await session.readEncrypted(.getValue, [1], length: 4).hex == "D0070000")
      try await ending(&session)
      try card.expect("contactless\n90C70000 00 -> 910C")
    }
    var session = try await session(key: 2)
    try await session.send(.credit, [1], payload: [5, 0, 0, 0], mode: .encrypted)
    try await session.send(.debit, [1], payload: [2, 0, 0, 0], mode: .encrypted)
    try await session.send(.commitTransaction)
    #expect(try await gate.balance(of: Reader(card)) == 2003)
  }

  @Test(
    arguments: [
      (1, DESFireCommand.debit, "D1070000", 0x91BE), (1, .debit, "FFFFFFFF", 0x919E), (1, .credit, "01000000", 0x91AE),
      (0, .debit, "01000000", 0x91AE), (2, .credit, "FFFFFF7F", 0x91BE),
    ] as [(UInt8, DESFireCommand, String, StatusWord)])
  func theCardItselfEnforcesLimitsAndRights(key: UInt8, command: DESFireCommand, amount: String, status: StatusWord)
    async throws
  {
    var session = try await session(key: key)
    #expect(
      try await failure { try await session.send(command, [1], payload: bytes(amount), mode: .encrypted) }.status
        == status)
  }

  @Test(arguments: [(0xAF, 0x91AE), (0xDC, 0x911E), (0x3B, 0x911E)] as [(UInt8, StatusWord)])
  func aChangedCommandIsRefusedAndChargesNothing(ins: UInt8, status: StatusWord) async throws {
    let connection = Tampering(card) { command, send in
      if command[1] == ins { command[command.count - 2] ^= 1 }
      return try send(command)
    }
    #expect(try await failure { try await gate.admit(connection, fare: 1) }.status == status)
    try card.expect("contactless\n90C70000 00 -> 910C\n906C0000 01 01 00 -> 91AE")
  }

  @Test(arguments: [0xAF, 0x6C, 0xDC] as [UInt8]) func theGateNoticesAChangedResponse(ins: UInt8) async throws {
    #expect(
      try await failure { try await gate.admit(Tampering(card, flipping: 0, inResponseTo: ins), fare: 1) }.code
        == .protocolViolation)
    #expect(try await gate.balance(of: Reader(card)) == 2000)
  }

  @Test func deletingAFileFreesWhatItHadPendingAndNoFileHasRecordsTooLongToWrite() throws {
    try card.expect(
      """
      00A40400 07 D2760000850100 -> 9000
      90CA0000 05 020000 0F 81 00 -> 9100
      905A0000 03 020000 00 -> 9100
      90C00000 0A 03 00 EEEE 010800 020000 00 -> 910E
      90C00000 0A 03 00 EEEE 000800 020000 00 -> 9100
      903B0000 08 03 000000 010000 AA 00 -> 9100
      90DF0000 01 03 00 -> 9100
      90C00000 0A 03 00 EEEE 040000 020000 00 -> 9100
      903B0000 08 03 000000 010000 AA 00 -> 9100
      """)
  }
}
