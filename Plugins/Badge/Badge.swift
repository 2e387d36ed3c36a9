import AppletKit

/// A subset of a PIV card: certificates, a PIN, and keys that sign a door's challenge.
struct Badge: Applet {
  static let module: ModuleDescriptor = ModuleDescriptor(
    name: "badge", aid: "F07E55E7A00301", instanceAID: "A000000308000010000100",
    options: [.extendedLength, .joinsChains])

  /// PIV keeps a login when it is selected again, which clear-on-deselect memory would not.
  struct ClearOnReset: TransientState {
    var isPINVerified: Bool = false
  }

  let card: Card

  func deselect(_ selection: Selection, reason: DeselectReason) {
    if reason != .reselect { clearOnReset = ClearOnReset() }
  }

  func process(_ command: Command) throws(StatusWord) -> Response {
    guard command.baseClass == 0 else { throw .classNotSupported }
    return switch command.ins {
    case .select: try select(command)
    case .getDataObject: try getData(command)
    case .verify: try verify(command)
    case .generalAuthenticate: try generalAuthenticate(command)
    default: throw .instructionNotSupported
    }
  }

  private func select(_ command: Command) throws(StatusWord) -> Response {
    guard command.isSelecting else { throw .notFound }
    let aid: [UInt8] = card.instanceAID
    let authority: TLV = TLV(.allocationAuthority, children: [TLV(.aid, Array(aid.prefix(providerLength)))])
    return Response(TLV(.applicationTemplate, children: [TLV(.aid, Array(aid.dropFirst(providerLength))), authority]))
  }

  private func getData(_ command: Command) throws(StatusWord) -> Response {
    guard command.p1p2 == currentApplication else { throw .wrongP1P2 }
    let object: DataObject = try DataObject(tagList: TLV(bytes: command.data))
    guard command.interface == .contact || object.isContactless else { throw .securityStatusNotSatisfied }
    guard let contents = try card.read(object.stored) else { throw .notFound }
    guard !object.needsPIN || clearOnReset.isPINVerified else { throw .securityStatusNotSatisfied }
    return Response(contents)
  }

  /// With no data it only reports the state, and spends no try.
  private func verify(_ command: Command) throws(StatusWord) -> Response {
    guard command.interface == .contact else { throw .functionNotSupported }
    guard command.p1 == 0 else { throw .wrongP1P2 }
    guard Secret(rawValue: command.p2) == .pin else { throw .referencedDataNotFound }
    if command.data.isEmpty {
      guard clearOnReset.isPINVerified else { throw .triesLeft(try Secret.pin.stored.triesLeft(on: card)) }
      return .success
    }
    guard Secret.pin.isWellFormed(command.data) else { throw .wrongData }
    clearOnReset.isPINVerified = false
    try Secret.pin.stored.verify(command.data, on: card)
    clearOnReset.isPINVerified = true
    return .success
  }

  /// Signs a challenge. The card authentication key needs no PIN, and is the only one that works without contact.
  private func generalAuthenticate(_ command: Command) throws(StatusWord) -> Response {
    guard let slot = Slot(rawValue: command.p2), let key = try card.read(slot.key),
      Algorithm(rawValue: command.p1) == .p256
    else { throw .wrongP1P2 }
    guard slot == .cardAuthentication || (command.interface == .contact && clearOnReset.isPINVerified) else {
      throw .securityStatusNotSatisfied
    }
    let request: TLV = try TLV(bytes: command.data)
    guard request.tag == .dynamicAuthentication, request[.response]?.value == [],
      let challenge = request[.challenge]?.value,
      (1...32).contains(challenge.count)
    else { throw .wrongData }
    let signature: [UInt8] = try card.sign(hash: challenge, with: key)
    card.log("signed a challenge with key \([slot.rawValue].hex)")
    return Response(TLV(.dynamicAuthentication, children: [TLV(.response, signature)]))
  }
}
