import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

extension DomainCommand {
  /// Adds a set of three AES keys, or replaces the version in P1. The first set to be added replaces the initial keys.
  func putKey(protectedBy cipher: BlockCipher, _ host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    let severalKeysFromTheFirst: UInt8 = 0x81
    guard apdu.p2 == severalKeysFromTheFirst, apdu.p1 < 0x80 || apdu.p1 == KeyStore.initialVersion else {
      throw .wrongP1P2
    }
    var reader: ByteReader = ByteReader(apdu.data)
    guard let version = try? reader.byte(), (0x01...0x7F).contains(version),
      let keys = try? (1...3).map({ _ in try readKey(&reader, cipher) }), reader.isAtEnd,
      Set(keys.map(\.key.count)).count == 1
    else {
      throw host.services.refusal(
        .wrongData, "expected a version from 01 to 7F, and three AES keys of one length that match their check values")
    }

    var store: KeyStore = KeyStore(host.domain.records)
    guard apdu.p1 == 0 || store.sets.contains(where: { $0.version == apdu.p1 }) else { throw .referencedDataNotFound }
    store.sets.removeAll { $0.version == apdu.p1 || $0.version == KeyStore.initialVersion }
    guard !store.sets.contains(where: { $0.version == version }) else {
      throw host.services.refusal(.wrongData, "that key version exists")
    }
    store.sets.append((version, KeySet(encryption: keys[0].key, mac: keys[1].key, dataEncryption: keys[2].key)))
    try host.services.store(store.recordBytes, as: KeyStore.keysRecord)
    return ResponseAPDU([version] + keys.flatMap(\.checkValue))
  }

  /// The standard puts the key's length before its encrypted blocks. Some hosts leave that out.
  private func readKey(_ reader: inout ByteReader, _ cipher: BlockCipher) throws -> (key: [UInt8], checkValue: [UInt8])
  {
    guard try reader.byte() == aesKeyType else { throw StatusWord.wrongData }
    var blocks: [UInt8] = try reader.lengthPrefixedBytes()
    let length: Int = blocks.count % cipher.blockSize == 1 ? Int(blocks.removeFirst()) : blocks.count
    let key: [UInt8] = Array(try cipher.decrypt(blocks, iv: cipher.zeroBlock).prefix(length))
    let (given, computed): ([UInt8], [UInt8]) = try (reader.lengthPrefixedBytes(), KeySet.checkValue(of: key))
    guard key.count == length, given.isEmpty || given == computed else { throw StatusWord.wrongData }
    return (key, computed)
  }
}
