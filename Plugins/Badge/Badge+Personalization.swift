import AppletKit

extension Badge {
  private enum Group {
    /// A tag list and the object's contents, as in PUT DATA.
    static let dataObject: UInt16 = 0x7000
    /// 80, then the secret's reference.
    static let secrets: ClosedRange<UInt16> = 0x8000...0x80FF
    /// An algorithm identifier and the key.
    static let adminKey: UInt16 = 0x819B
    /// 81, then the key's reference. The value is an algorithm identifier and the private key.
    static let keys: ClosedRange<UInt16> = 0x8100...0x81FF
  }

  func personalize(_ command: Command) throws -> Response {
    let group: DataGroup = try DataGroup(bytes: command.data)
    let reference: UInt8 = UInt8(truncatingIfNeeded: group.identifier)
    switch (group.identifier, Secret(rawValue: reference), Slot(rawValue: reference)) {
    case (Group.dataObject, _, _): try storeObject(group.value)
    case (Group.secrets, let secret?, _): try store(secret, group.value)
    case (Group.adminKey, _, _): try storeAdminKey(group.value)
    case (Group.keys, _, let slot?): try storeKey(group.value, in: slot)
    default:
      throw card.refusal(.referencedDataNotFound, "there is no data group \(group.identifier.bigEndianBytes.hex)")
    }
    return .success
  }

  private func storeObject(_ bytes: [UInt8]) throws(StatusWord) {
    guard let parts = try? TLV.parse(bytes), parts.count == 2, parts[1].tag == .dataObject,
      let object = try? DataObject(tagList: parts[0])
    else { throw card.refusal(.wrongData, "a data object is a tag list (5C), then its contents (53)") }
    try card.write(parts[1].bytes, to: object.stored)
  }

  private func store(_ secret: Secret, _ value: [UInt8]) throws(StatusWord) {
    guard secret.isWellFormed(value) else {
      throw card.refusal(.wrongData, "a PIN is 6 to 8 ASCII digits padded to 8 bytes with FF, and a PUK is 8 bytes")
    }
    try secret.stored.set(value, on: card)
  }

  private func storeAdminKey(_ value: [UInt8]) throws(StatusWord) {
    guard value.first == Algorithm.tripleDES.rawValue, value.count == 1 + 24 else {
      throw card.refusal(.wrongData, "the admin key is 03, then 24 bytes of 3DES key")
    }
    try card.write(value, to: Record<[UInt8]>("key/9B"))
  }

  private func storeKey(_ value: [UInt8], in slot: Slot) throws(StatusWord) {
    guard value.first == Algorithm.p256.rawValue else {
      throw card.refusal(.wrongData, "a key is 11, then a P-256 scalar")
    }
    let key: PrivateKey = PrivateKey(.p256, Array(value.dropFirst()))
    _ = try card.publicKey(of: key)  // The host refuses a key that is not of its form, and says why.
    try card.write(key, to: slot.key)
  }
}
