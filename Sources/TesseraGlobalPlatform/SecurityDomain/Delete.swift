import TesseraISO7816
import TesseraRuntime

extension DomainCommand {
  /// Deletes an application, a load file or a key set.
  func delete(_ host: inout AppletHost) throws(StatusWord) -> ResponseAPDU {
    let (withRelatedObjects, keyVersion): (UInt8, TLV.Tag) = (0x80, 0xD2)
    guard apdu.p1 == 0, apdu.p2 & ~withRelatedObjects == 0 else { throw .wrongP1P2 }
    let objects: [TLV] = try TLV.parse(apdu.data)
    if let version = objects.first(where: { $0.tag == keyVersion }) {
      try deleteKeys(version: version.value, &host)
      return ResponseAPDU([0])
    }
    guard let name = objects.first, name.tag == .aid, let aid = try? AID(bytes: name.value) else { throw .wrongData }
    try host.requireCardManager()
    let isLoadFile: Bool =
      host.card.registry.index(of: aid) == nil && host.card.registry.modules.contains { $0.packageAID == aid }
    try host.attempt { host throws(TesseraError) in
      if isLoadFile {
        try host.unload(package: aid, withInstances: apdu.p2 == withRelatedObjects)
      } else {
        try host.delete(aid)
      }
    }
    return ResponseAPDU([0])
  }

  private func deleteKeys(version: [UInt8], _ host: inout AppletHost) throws(StatusWord) {
    var store: KeyStore = KeyStore(of: host.aid, in: host.card)
    guard let position = store.sets.firstIndex(where: { [$0.version] == version }) else {
      throw .referencedDataNotFound
    }
    guard store.sets.count > 1 else { throw host.refusal(.conditionsNotSatisfied, "a domain keeps its last key set") }
    store.sets.remove(at: position)
    try host.store(store.recordBytes, as: KeyStore.keysRecord)
  }
}
