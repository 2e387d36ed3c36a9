import FoundationEssentials
import TesseraCredentials
import TesseraCrypto
import TesseraISO7816
import TesseraProducts
import TesseraRuntime

/// Listing, provisioning and deleting credentials.
extension PhoneState {
  var endOfInstallations: Duration? {
    timers.compactMap { if case .installation = $0.timer { $0.deadline } else { nil } }.max()
  }

  func position(of identifier: UUID) throws(TesseraError) -> Int {
    guard let position = credentials.firstIndex(where: { $0.identifier == identifier }) else {
      throw TesseraError.invalid(.notFound, "the phone has no credential \(identifier)")
    }
    return position
  }

  /// A credential as it is now, if the app may see it.
  func credential(_ identifier: UUID, for app: AppID) throws(ErrorCode) -> Phone.StoredCredential {
    guard let credential = credentials.first(where: { $0.identifier == identifier }),
      credential.isVisible(to: apps[app])
    else {
      throw .credentialDoesNotExist
    }
    return refreshed(credential)
  }

  /// In a seeded random order. This is what reveals a failed installation.
  mutating func listCredentials(_ id: Int) throws -> [Phone.StoredCredential] {
    let app: AppID = try managing(id)
    var list: [(rank: [UInt8], credential: Phone.StoredCredential)] = []
    for position in credentials.indices where credentials[position].isVisible(to: apps[app]) {
      if case .failed = credentials[position].status { credentials[position].status = .failed(isRevealed: true) }
      list.append((random.next(4), refreshed(credentials[position])))
    }
    return list.sorted { $0.rank.lexicographicallyPrecedes($1.rank) }.map(\.credential)
  }

  /// The product to provision, or nil if there is no room for it.
  func productToProvision(_ id: Int, configuration: UUID, name: String) throws(ErrorCode) -> Product? {
    _ = try managing(id)
    guard !name.isEmpty else { throw refuse(ErrorCode.invalidInput, "a credential needs a name") }
    guard settings.hasPasscodeAndAccount else { throw .conditionsNotSatisfied }
    guard !faults.hasNoNetwork else { throw .network }
    guard let product = register[configuration] else {
      throw refuse(ErrorCode.invalidProductConfigID, "no product is registered as \(configuration)")
    }
    do throws(TesseraError) {
      // Only the applets know how much they will store, so the product is tried on a fork.
      _ = try Phone.StoredCredential.Contents.install(product, on: card.fork()) { _ in [] }
    } catch {
      if error.status == .notEnoughMemory { return nil }
    }
    return faults.isCardFull ? nil : product
  }

  mutating func startInstallation(of product: Product, name: String, for app: AppID) -> Phone.StoredCredential {
    let credential: Phone.StoredCredential = newCredential(product, name: name, for: app)
    credentials.append(credential)
    start(.installation(credential.identifier), after: settings.installationTime)
    return credential
  }

  mutating func provisionAtOnce(_ product: Product, name: String, for app: AppID) throws(TesseraError) -> UUID {
    var credential: Phone.StoredCredential = newCredential(product, name: name, for: app)
    credential.status = .installed(try .install(product, on: card, label: credential.label))
    credentials.append(credential)
    return credential.identifier
  }

  /// It goes on without a session. The event is for whichever session its owner has by then.
  mutating func finishInstallation(of identifier: UUID) {
    guard let position = try? position(of: identifier),
      case .pending(let configuration, let known) = credentials[position].status
    else {
      return
    }
    let owner = apps.firstIndex { $0.identity == credentials[position].owner }
    do throws(TesseraError) {
      guard let product = known ?? register[configuration] else {
        throw TesseraError(.installFailed, "no product is registered as \(configuration)")
      }
      guard !faults.hasNoNetwork else { throw TesseraError(.installFailed, "the network went away") }
      guard !faults.isCardFull else { throw TesseraError(.installFailed, "the card is full", status: .notEnoughMemory) }
      credentials[position].status = .installed(try .install(product, on: card, label: credentials[position].label))
    } catch {
      (credentials[position].status, credentials[position].failure) = (.failed(isRevealed: false), error)
      note(nil, "the installation of \"\(credentials[position].name)\" failed: \(error)")
      if let owner { apps[owner].lastError = "an installation failed: \(error)" }
      return
    }
    guard let id = owner.flatMap(liveCredentialSession), let session = credentialSessions[id] else { return }
    post(
      .credentialFinishedInstalling(credential: refreshed(credentials[position]).snapshot(for: session.client)), to: id)
  }

  mutating func deleteCredential(_ identifier: UUID, in id: Int) throws {
    let app: AppID = try managing(id)
    let credential: Phone.StoredCredential = try credential(identifier, for: app)
    guard credential.owner == apps[app].identity else {
      throw refuse(ErrorCode.accessDenied, "only its owner may delete a credential")
    }
    if case .pending = credential.status {
      throw refuse(ErrorCode.invalidCredentialState, "it is being installed")
    }
    guard !isInUse(identifier) else { throw refuse(ErrorCode.resourceUnavailable, "another app is using it") }
    try removeCredential(identifier)
  }

  /// The credential stays listed until all of it is off the card, so that a power cut orphans nothing.
  mutating func removeCredential(_ identifier: UUID) throws(TesseraError) {
    let position: Int = try position(of: identifier)
    guard !isInUse(identifier) else { throw TesseraError(.conditionsNotSatisfied, "the credential is in use") }
    if let contents = refreshed(credentials[position]).contents {
      try contents.delete(from: card)
    }
    stop(.installation(identifier))
    credentials.remove(at: position)
  }

  mutating func grantAccess(to identifier: UUID, for app: AppID) throws(TesseraError) {
    let position: Int = try position(of: identifier)
    var credential: Phone.StoredCredential = credentials[position]
    credential.guests.insert(apps[app].identity)
    if let contents = credential.contents {
      let label: [UInt8] = try credential.label(with: contents)
      try card.manage { rights throws(TesseraError) in
        try rights.update(rights.index(of: contents.securityDomain)) { $0.label = label }
      }
    }
    credentials[position] = credential
  }

  private func isInUse(_ identifier: UUID) -> Bool {
    credentialSessions.values.contains { $0.currentCredential == identifier }
  }

  private func managing(_ id: Int) throws(ErrorCode) -> AppID {
    let session: CredentialSessionState = try live(id)
    guard case .management = session.mode else { throw .invalidSessionState }
    try requireService()
    return session.app
  }

  private func refreshed(_ credential: Phone.StoredCredential) -> Phone.StoredCredential {
    var credential: Phone.StoredCredential = credential
    if let contents = credential.contents { credential.status = .installed(card.read(contents.refreshed)) }
    return credential
  }

  /// Its identifier is a version 4 UUID from the seed.
  private mutating func newCredential(_ product: Product, name: String, for app: AppID) -> Phone.StoredCredential {
    let b: [UInt8] = random.next(16)
    let identifier: UUID = UUID(
      uuid: (
        b[0], b[1], b[2], b[3], b[4], b[5], b[6] & 0x0F | 0x40, b[7], b[8] & 0x3F | 0x80, b[9], b[10], b[11], b[12],
        b[13], b[14], b[15]
      ))
    // A fork of a phone's card has that phone's credentials, and its seed too.
    guard !credentials.contains(where: { $0.identifier == identifier }) else {
      return newCredential(product, name: name, for: app)
    }
    return Phone.StoredCredential(
      identifier: identifier, name: name, status: .pending(product.configurationUUID, product),
      owner: apps[app].identity)
  }
}
