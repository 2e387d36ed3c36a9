import TesseraISO7816
import TesseraRuntime

extension TLV.Tag {
  fileprivate static let keyIdentifier: TLV.Tag = 0xD0
  fileprivate static let keyVersion: TLV.Tag = 0xD2
}

extension DomainCommand {
  /// Deletes an application, a load file or a key set.
  func delete(_ host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    let withRelatedObjects: UInt8 = 0x80
    guard apdu.p1 == 0, apdu.p2 & ~withRelatedObjects == 0 else { throw .wrongP1P2 }
    let objects = try TLV.parse(apdu.data)
    guard !objects.contains(where: { $0.tag == .keyIdentifier }) else {
      throw host.services.refusal(.wrongData, "a single key cannot be deleted; leave out D0 to delete its whole set")
    }
    let names = objects.filter { $0.tag == .aid || $0.tag == .keyVersion }
    guard let name = names.first, names.allSatisfy({ $0 == name }) else {
      throw host.services.refusal(.wrongData, "DELETE takes one AID (4F) or one key version (D2)")
    }
    host.services.noteIgnored(objects.filter { $0 != name }, of: "DELETE")
    if name.tag == .keyVersion {
      try deleteKeys(version: name.value, host)
      return ResponseAPDU([0])
    }
    guard let aid = try? AID(bytes: name.value) else { throw .wrongData }
    try host.requireCardManager()
    if host.rights.registry.index(of: aid) == nil, host.rights.registry.loadFiles.contains(aid) {
      try host.services.attempt(host.rights.unload(aid, withInstances: apdu.p2 == withRelatedObjects))
    } else {
      try host.services.attempt(host.rights.delete(aid))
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
