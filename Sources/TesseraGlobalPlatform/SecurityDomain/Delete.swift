import TesseraISO7816
import TesseraRuntime

extension DomainCommand {
  /// Deletes an application, a load file or a key set.
  func delete(_ host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    let (withRelatedObjects, keyVersion): (UInt8, TLV.Tag) = (0x80, 0xD2)
    guard apdu.p1 == 0, apdu.p2 & ~withRelatedObjects == 0 else { throw .wrongP1P2 }
    let objects: [TLV] = try TLV.parse(apdu.data)
    if let version = objects.first(where: { $0.tag == keyVersion }) {
      try deleteKeys(version: version.value, host)
      return ResponseAPDU([0])
    }
    guard let name = objects.first, name.tag == .aid, let aid = try? AID(bytes: name.value) else { throw .wrongData }
    try host.requireCardManager()
    let isLoadFile: Bool =
      host.rights.registry.index(of: aid) == nil && host.rights.registry.loadFiles.contains(aid)
    try host.services.attempt { () throws(TesseraError) in
      if isLoadFile {
        try host.rights.unload(aid, withInstances: apdu.p2 == withRelatedObjects)
      } else {
        try host.rights.delete(aid)
      }
    }
    return ResponseAPDU([0])
  }

  private func deleteKeys(version: [UInt8], _ host: borrowing BuiltInHost) throws(StatusWord) {
    var store: KeyStore = KeyStore(host.domain.records)
    guard let position = store.sets.firstIndex(where: { [$0.version] == version }) else {
      throw .referencedDataNotFound
    }
    guard store.sets.count > 1 else {
      throw host.services.refusal(.conditionsNotSatisfied, "a domain keeps its last key set")
    }
    store.sets.remove(at: position)
    try host.services.store(store.recordBytes, as: KeyStore.keysRecord)
  }
}
