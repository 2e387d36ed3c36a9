import Synchronization
import Tessera
import TestSupport
import Testing

@Suite struct SeamTests {
  let a: AID = "F00000000101"

  final class Store: CardStore {
    let commits = Mutex<[[Change]]>([])
    let isFull = Mutex(false)
    let (location, lacksOpening) = ("memory", false)

    func commit(_ changes: [Change], of card: CardState) throws(TesseraError) -> CardWarning? {
      if isFull.withLock({ $0 }) { throw TesseraError(.invalidInput, "disk full") }
      commits.withLock { $0.append(changes) }
      return nil
    }
  }

  @Test func theStoreHearsEachCommandThatWroteAndOnlyWhatSurvived() throws {
    let (card, store) = (try SecureElement.probing(), Store())
    try card.save { _ in store }
    try card.install(Fixtures.module("a"))
    _ = try failure { try card.install(Fixtures.module("b"), parameters: [4]) }
    try card.expect(
      "00A40400 06 F00000000101 -> 9000\n\(script(.store("k", 1))) -> 00 9000\n\(script(.read("k"))) -> 01 00 9000")
    try card.cutPower(.afterWrite(1))
    _ = try failure { try card.transmit(hex: script(.store("l"), .store("m"))) }
    #expect(store.commits.withLock { $0 } == [[.instance(a)], [.record(a, key: [0x6B])], [.record(a, key: [0x6C])]])
  }

  @Test func aFailedCommitWithholdsTheReplyAndKeepsTheOldState() throws {
    let (card, store) = (try SecureElement.probing("a"), Store())
    try card.save { _ in store }
    try card.expect("00A40400 06 F00000000101 -> 9000\n\(script(.store("k", 1))) -> 00 9000")
    store.isFull.withLock { $0 = true }
    #expect(try failure { try card.transmit(hex: script(.store("k", 2))) }.reason == "disk full")
    try card.expect("\(script(.read("k"))) -> 01 00 9000")
  }

  struct OneToken: ExtensionProvider {
    static let name = BrokerExtension.name
    let isOfferedToAll = false
    var hasToken = true

    mutating func call(
      _ function: UInt32, input: [UInt8], services: borrowing AppletServices, domain: borrowing DomainAccess
    ) throws(ServiceError) -> [UInt8] {
      guard hasToken else { throw .notFound }
      hasToken = false
      return []
    }

    mutating func powerDown() { hasToken = false }
  }

  @Test func anExtensionIsOfferedByNameFailsClosedAndKeepsItsStateInTheCard() throws {
    let card = try SecureElement.probing("b")
    try card.installProbe("a") { $0.extensions = [BrokerExtension.name] }
    try card.expect("00A40400 06 F00000000101 -> 9000\n00520000 -> 01 9000")
    card.configure { $0.providers[OneToken.name] = OneToken() }
    let (fork, wasReset) = try (card.fork(), card.fork())
    try card.expect(
      """
      00520001 -> 05 9000   # another version is absent
      00520000 -> 00 9000
      00520000 -> 01 9000
      00A40400 06 F00000000102 -> 9000
      00520000 -> 05 9000
      """)
    try fork.expect("00520000 -> 00 9000")
    try wasReset.expect("reset\n00A40400 06 F00000000101 -> 9000\n00520000 -> 01 9000")
  }
}
