internal import TesseraISO7816
internal import TesseraLinks

extension CredentialSession {
  /// A snapshot of one installed product. It never updates itself: list again.
  public struct Credential: Sendable, Equatable {
    /// Its unique identifier.
    public let identifier: UUID
    /// The name that it was provisioned under.
    public let name: String
    /// How far its installation had come.
    public let state: State

    /// Hashes its identifier. As on iOS, the type is not `Hashable`.
    public func hash(into hasher: inout Hasher) { hasher.combine(identifier) }

    /// How far an installation has come.
    public enum State: Sendable, Equatable {
      /// Its outcome is not known yet.
      case installationPending
      /// It is on the card.
      case installed(instances: [InstanceInfo])
      /// It failed.
      case installationFailed
    }

    /// One applet instance of a credential.
    public struct InstanceInfo: Sendable, Equatable {
      /// The AID by which it is selected.
      public let instanceAID: Data
      /// The package that it was installed from.
      public let packageAID: Data
      /// The module in that package.
      public let moduleAID: Data
      /// The credential's security domain.
      public let securityDomainAID: Data
      /// What identifies that domain's keys.
      public let securityDomainKeyInfo: Data
      /// One byte, in GlobalPlatform's coding.
      public let lifeCycleState: Data
      /// How it shares the user's authorization.
      public let instanceType: InstanceType
      fileprivate let origin: Origin

      /// How many secure channels the domain has opened. Each read asks the card.
      public var securityDomainCounter: Int {
        get async throws { try await translating { try origin.app.securityDomainCounter(of: origin.credential) } }
      }

      /// How an instance shares the user's authorization.
      public enum InstanceType: Sendable, Equatable, Hashable {
        /// With no other.
        case standalone
        /// Authorizing it authorizes every member of its group too.
        case headApplication
        /// Authorizing it authorizes it alone.
        case groupApplication
      }
    }
  }
}

/// Where an instance's live values are read.
private struct Origin: Sendable, Equatable {
  let app: any AppLink
  let credential: UUID

  static func == (lhs: Origin, rhs: Origin) -> Bool { lhs.credential == rhs.credential }
}

extension Credential {
  init(_ facts: CredentialFacts, app: any AppLink) {
    identifier = facts.identifier
    name = facts.name
    switch facts.status {
    case .pending: state = .installationPending
    case .failed: state = .installationFailed
    case .installed(let instances, let securityDomain, let keyInformation):
      state = .installed(
        instances: instances.map { instance in
          InstanceInfo(
            instanceAID: Data(instance.aid.bytes), packageAID: Data(instance.package.bytes),
            moduleAID: Data(instance.module.bytes),
            securityDomainAID: Data(securityDomain.bytes), securityDomainKeyInfo: Data(keyInformation),
            lifeCycleState: Data([instance.lifeCycle]),
            instanceType: instance.isHead ? .headApplication : (instance.isMember ? .groupApplication : .standalone),
            origin: Origin(app: app, credential: facts.identifier))
        })
    }
  }

  var reference: CredentialReference {
    CredentialReference(
      identifier: identifier, isInstalled: state != .installationPending && state != .installationFailed)
  }
}
