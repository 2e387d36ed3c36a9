import AppletKit

/// A coffee card. A till that holds the shop's key gives stamps, and every tenth becomes a free drink.
struct Loyalty: Applet {
  static let module: ModuleDescriptor = ModuleDescriptor(name: "loyalty", aid: "F00000000401")

  static let key: Record<[UInt8]> = Record("key")
  static let stamps: Record<UInt8> = Record("stamps")
  static let drinks: Record<UInt8> = Record("drinks")

  static let hooks: [Hook] = [
    Hook("set_stamps") { (card: Card, count: UInt8) in try card.write(count, to: stamps) }
  ]

  struct ClearOnDeselect: TransientState {
    /// It is good for one stamp.
    var challenge: TransientBytes<16>?
  }

  let card: Card

  func process(_ command: Command) throws(StatusWord) -> Response {
    switch (command.baseClass, command.ins) {
    case (0x00, .select) where command.isSelecting: .success
    case (0x00, .select): throw .notFound
    case (0x00, .getChallenge): try challenge()
    case (0x80, .stamp): try stamp(proof: command.data)
    case (0x80, .redeem): try redeem()
    case (0x80, .getData): try Response([card.read(Self.stamps) ?? 0, card.read(Self.drinks) ?? 0])
    default: throw .instructionNotSupported
    }
  }

  func personalize(_ command: Command) throws -> Response {
    let group: DataGroup = try DataGroup(bytes: command.data)
    guard group.identifier == 0x8000, group.value.count == 16 else {
      throw card.refusal(.wrongData, "expected group 8000, an AES key of 16 bytes")
    }
    try card.write(group.value, to: Self.key)
    return .success
  }

  private func challenge() throws(StatusWord) -> Response {
    let challenge: [UInt8] = try card.random(16)
    clearOnDeselect.challenge = try TransientBytes(challenge)
    return Response(challenge)
  }

  /// The proof is the challenge's AES-CMAC.
  private func stamp(proof: [UInt8]) throws(StatusWord) -> Response {
    guard let challenge = clearOnDeselect.challenge.take(), let key = try card.read(Self.key) else {
      throw .conditionsNotSatisfied
    }
    guard try card.isEqual(proof, card.cmac(challenge.bytes, with: .aes(key))) else {
      throw card.refusal(.securityStatusNotSatisfied, "the till's proof is wrong")
    }
    let (stamps, drinks): (UInt8, UInt8) = try (card.read(Self.stamps) ?? 0, card.read(Self.drinks) ?? 0)
    guard drinks < .max else { throw .notEnoughMemory }
    try card.transaction {
      try card.write(stamps < 9 ? stamps + 1 : 0, to: Self.stamps)
      if stamps >= 9 { try card.write(drinks + 1, to: Self.drinks) }
    }
    return .success
  }

  /// In a phone, spending a drink needs the user's consent.
  private func redeem() throws(StatusWord) -> Response {
    let drinks: UInt8 = try card.read(Self.drinks) ?? 0
    guard drinks > 0, card.broker?.consumeToken() != false else { throw .conditionsNotSatisfied }
    try card.write(drinks - 1, to: Self.drinks)
    return .success
  }
}

extension Instruction {
  static let stamp: Instruction = 0x10
  static let redeem: Instruction = 0x12
}

private let plugin: PluginDescriptor = PluginDescriptor(
  name: "Loyalty", version: "1.0", packageAID: "F000000004", applets: [Loyalty.self])

/// The one symbol that the host looks for.
@c(tessera_plugin_entry)
public func entry(hostABIVersion: UInt32) -> PluginEntry { plugin.entry }
