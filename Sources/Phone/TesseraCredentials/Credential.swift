import TesseraISO7816

extension CredentialSession {
  /// A snapshot of one installed product. It never updates itself: list again.
  public struct Credential: Sendable, Equatable {
    /// Its unique identifier.
    public let identifier: UUID
    /// The name that it was provisioned under.
    public let name: String
    /// How far its installation had come.
    public let state: State

    package init(identifier: UUID, name: String, state: State) {
      self.identifier = identifier
      self.name = name
      self.state = state
    }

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
      private let origin: Origin

      package init(
        _ aid: AID, package: AID, module: AID, securityDomain: AID, keyInformation: [UInt8], lifeCycle: UInt8,
        type: InstanceType, of credential: UUID, seenBy app: any CredentialApp
      ) {
        instanceAID = Data(aid.bytes)
        packageAID = Data(package.bytes)
        moduleAID = Data(module.bytes)
        securityDomainAID = Data(securityDomain.bytes)
        securityDomainKeyInfo = Data(keyInformation)
        lifeCycleState = Data([lifeCycle])
        instanceType = type
        origin = Origin(app: app, credential: credential)
      }

      /// How many secure channels the domain has opened. Each read asks the card.
      public var securityDomainCounter: Int {
        get async throws { try origin.app.securityDomainCounter(of: origin.credential) }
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
  let app: any CredentialApp
  let credential: UUID

  static func == (lhs: Origin, rhs: Origin) -> Bool { lhs.credential == rhs.credential }
}
