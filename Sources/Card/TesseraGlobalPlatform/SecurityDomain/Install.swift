import TesseraISO7816
import TesseraRuntime

extension DomainCommand {
  /// The fields of INSTALL. Every purpose but loading has these six, some of them empty.
  private struct Fields {
    /// The load file, or the domain.
    let source: [UInt8]
    let module: [UInt8]
    let application: [UInt8]
    let privileges: Privileges?
    let parameters: [TLV]
    let token: [UInt8]

    init(_ data: [UInt8]) throws(StatusWord) {
      var reader: ByteReader = ByteReader(data)
      guard let fields = try? (0..<6).map({ _ in try reader.lengthPrefixedBytes() }), reader.isAtEnd,
        [0, 1, 3].contains(fields[3].count)
      else { throw .wrongData }
      (source, module, application, parameters) = (fields[0], fields[1], fields[2], try TLV.parse(fields[4]))
      token = fields[5]
      privileges =
        fields[3].isEmpty ? nil : UInt32(bigEndianBytes: (fields[3] + [0, 0]).prefix(3)).map(Privileges.init)
    }
  }

  func install(_ session: inout DomainSession, _ host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    guard let purpose = InstallPurpose(rawValue: apdu.p1), apdu.p2 == 0 else { throw .wrongP1P2 }
    guard purpose != .load else {
      session.load = try LoadSequence(apdu.data, host)
      return ResponseAPDU([0])
    }
    let fields: Fields = try Fields(apdu.data)
    if purpose != .personalize { try host.requireCardManager() }
    for field in Self.unusedFields(fields, for: purpose, host) { host.services.noteIgnored("INSTALL's " + field) }
    switch purpose {
    case .personalize:
      let target: Registry.Entry = host.rights.registry[try host.governedInstance(fields.application)]
      guard !target.lifeCycle.isLocked else {
        throw host.services.refusal(.conditionsNotSatisfied, "\(target.aid) is locked")
      }
      session.storage = StoreDataSequence(target: target.aid)
    case .makeSelectable: try makeSelectable(fields, host)
    case .extradite where fields.source.isEmpty:
      throw host.services.refusal(.wrongData, "extradition needs the AID of a domain")
    case .extradite, .updateRegistry: try update(fields, host)
    default: try instantiate(fields, isSelectable: purpose == .installAndMakeSelectable, host)
    }
    return ResponseAPDU([0])
  }

  /// The names of the fields that were given, and have no effect.
  private static func unusedFields(_ fields: Fields, for purpose: InstallPurpose, _ host: borrowing BuiltInHost)
    -> [String]
  {
    let installs = purpose == .install || purpose == .installAndMakeSelectable
    let registry = host.rights.registry
    let modules =
      installs
      ? (try? AID(bytes: fields.source)).map(registry.loadFiles.modules) ?? []
      : (try? AID(bytes: fields.application)).flatMap(registry.index).map { [registry[$0].module] } ?? []
    let javaCards: Privileges =
      modules.first?.origin.code == nil
      ? [] : [.cardLock, .cardTerminate, .cvmManagement, .globalLock, .globalRegistry]
    let effective: Privileges =
      switch purpose {
      case .personalize: []
      case .makeSelectable: .cardReset
      default: javaCards.union([.securityDomain, .cardReset, .finalApplication])
      }
    let idle = (fields.privileges ?? []).subtracting(effective)
    var names: [String] = []
    if !fields.source.isEmpty, purpose == .personalize || purpose == .makeSelectable { names.append("first AID") }
    if !fields.module.isEmpty, !installs { names.append("module AID") }
    if !idle.isEmpty { names.append("privileges \(idle.bytes.hex), which grant nothing here") }
    if !fields.parameters.isEmpty, purpose == .personalize { names.append("parameters") }
    if !fields.token.isEmpty { names.append("token") }
    return names
  }

  private func instantiate(_ fields: Fields, isSelectable: Bool, _ host: borrowing BuiltInHost) throws(StatusWord) {
    let loadFiles = host.rights.registry.loadFiles
    let modules = (try? AID(bytes: fields.source)).map(loadFiles.modules) ?? []
    guard let module = modules.first(where: { $0.aid.bytes == fields.module })
    else {
      throw host.services.refusal(
        .referencedDataNotFound, "the card has no module \(fields.module.hex) in load file \(fields.source.hex)")
    }
    guard let aid = try? AID(bytes: fields.application), let privileges = fields.privileges else { throw .wrongData }
    guard !loadFiles.contains(aid) else {
      throw host.services.refusal(.conditionsNotSatisfied, "a load file has that AID")
    }
    var installation: Installation = Installation(module: module, aid: aid)
    (installation.privileges, installation.isSelectable) = (privileges, isSelectable)
    try installation.apply(fields.parameters, services: host.services)
    try host.services.attempt(host.rights.install(installation))
  }

  private func makeSelectable(_ fields: Fields, _ host: borrowing BuiltInHost) throws(StatusWord) {
    let index: InstanceIndex = try host.governedInstance(fields.application)
    guard host.rights.registry[index].lifeCycle == .installed else { throw .conditionsNotSatisfied }
    var changed = host.rights.registry[index].installation
    changed.privileges.formUnion((fields.privileges ?? []).intersection(.cardReset))
    changed.isActivated = host.rights.registry[index].isActivated
    try changed.applySettings(fields.parameters, services: host.services)
    try host.atomically { () throws(TesseraError) in
      try host.rights.update(index, andActivation: changed)
      host.rights.setLifeCycle(.selectable, of: index)
    }
  }

  /// Moves an application to another domain, or changes its privileges and settings. Whether it is a domain cannot change.
  private func update(_ fields: Fields, _ host: borrowing BuiltInHost) throws(StatusWord) {
    let index: InstanceIndex = try host.governedInstance(fields.application)
    var changed: Installation = host.rights.registry[index].installation
    if !fields.source.isEmpty {
      let domain: InstanceIndex = try host.governedInstance(fields.source)
      guard host.rights.registry[domain].installation.isDomain, !changed.isDomain else {
        throw host.services.refusal(.conditionsNotSatisfied, "only an application can move, and only to a domain")
      }
      changed.domain = domain == host.rights.registry.cardManager ? nil : host.rights.registry[domain].aid
    }
    if let privileges = fields.privileges {
      guard changed.isDomain || !privileges.contains(.securityDomain) else {
        throw host.services.refusal(.conditionsNotSatisfied, "an application cannot become a domain")
      }
      changed.privileges = privileges.union(changed.isDomain ? .securityDomain : [])
    }
    changed.isActivated = host.rights.registry[index].isActivated
    try changed.applySettings(fields.parameters, services: host.services)
    try host.atomically { () throws(TesseraError) in try host.rights.update(index, andActivation: changed) }
  }
}

extension RegistryRights {
  /// `update` alone keeps an instance's present activation.
  fileprivate func update(_ index: InstanceIndex, andActivation changed: Installation) throws(TesseraError) {
    try update(index) { $0 = changed }
    if changed.isActivated != registry[index].isActivated { try setActivated(changed.isActivated, for: changed.aid) }
  }
}
