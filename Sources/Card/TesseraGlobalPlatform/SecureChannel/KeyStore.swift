import TesseraISO7816
import TesseraRuntime

/// A security domain's keys, as its records hold them. One that has never been given keys has the initial ones.
///
/// The record "keys" is a row of: key version, key length, and the three keys. "authentications" is a 32-bit count.
package struct KeyStore {
  static let initialVersion: UInt8 = 0xFF
  static let keysRecord: String = "keys"
  static let countRecord: String = "authentications"

  /// In the order in which they were added.
  var sets: [(version: UInt8, keys: KeySet)] = []
  /// How many secure channels have been opened with them.
  package let authenticationCount: Int

  package init(of domain: AID, in card: CardState) { self.init(card.records(of: domain)) }

  init(_ records: Records) {
    authenticationCount = Int(UInt32(bigEndianBytes: records[Self.countRecord] ?? []) ?? 0)
    var reader: ByteReader = ByteReader(records[Self.keysRecord] ?? [])
    if reader.isAtEnd { sets = [(Self.initialVersion, .initial)] }
    while let version = try? reader.byte(), let length = try? Int(reader.byte()),
      let keys = try? KeySet(
        encryption: reader.bytes(length), mac: reader.bytes(length), dataEncryption: reader.bytes(length))
    {
      sets.append((version, keys))
    }
  }

  var recordBytes: [UInt8] { sets.flatMap { [$0.version, UInt8($0.keys.mac.count)] + $0.keys.all.joined() } }

  /// The key information template: each key's identifier, version, type and length.
  package var information: TLV {
    TLV(
      .keyInformation,
      children: sets.flatMap { set in
        (1...3).map { TLV(.keyData, [$0, set.version, aesKeyType, UInt8(set.keys.mac.count)]) }
      })
  }
}
