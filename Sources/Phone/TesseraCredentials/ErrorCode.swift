extension CredentialSession {
  /// Why a call failed. The phone's trace has the exact cause.
  public enum ErrorCode: LocalizedError, Equatable, Hashable {
    /// The user lacks the right to do this. iOS 27 no longer throws it.
    case userNotAuthorized
    /// The user refused permission, or the app is not the owner.
    case accessDenied
    /// The app is not in the foreground. iOS 27 no longer throws it.
    case clientNotInForeground
    /// The session is in the wrong state for this call.
    case invalidSessionState
    /// The credential is in the wrong state for this call.
    case invalidCredentialState
    /// The app has no such credential.
    case credentialDoesNotExist
    /// The credential has no such instance.
    case instanceDoesNotExist
    /// The session has ended.
    case sessionInvalidated
    /// The user closed the authorization sheet.
    case userCanceledAuthorization
    /// The user did not authorize in time. iOS 27 no longer throws it.
    case userAuthorizationTimedOut
    /// The command cannot be sent to the Secure Element.
    case commandNotSupported
    /// There is no network connection.
    case network
    /// A resource is busy; try again later.
    case resourceUnavailable
    /// The Secure Element has no room for the credential.
    case insufficientSpace
    /// The assertion ran out.
    case presentmentIntentAssertionTimeout
    /// This phone lacks the feature.
    case featureUnavailable
    /// This phone and its user do not qualify.
    case ineligible
    /// The scene cannot present the transaction.
    case invalidView
    /// The system took the Secure Element back.
    case acquiredResourceRelinquished
    /// The phone needs a passcode and an iCloud account.
    case conditionsNotSatisfied
    /// An argument is not valid.
    case invalidInput
    /// No product has that configuration UUID.
    case invalidProductConfigID
    /// The system failed.
    case internalError

    /// The name that one of Apple's pages gives to ``userCanceledAuthorization``. The iOS SDK lacks it.
    @available(*, deprecated, renamed: "userCanceledAuthorization")
    public static var userDeclined: ErrorCode { .userCanceledAuthorization }

    /// What it means, in our words.
    public var failureReason: String? {
      switch self {
      case .userNotAuthorized: "The user lacks the right to do this."
      case .accessDenied: "The user refused permission, or the app is not the owner."
      case .clientNotInForeground: "The app is not in the foreground."
      case .invalidSessionState: "The session is in the wrong state for this call."
      case .invalidCredentialState: "The credential is in the wrong state for this call."
      case .credentialDoesNotExist: "The app has no such credential."
      case .instanceDoesNotExist: "The credential has no such instance."
      case .sessionInvalidated: "The session has ended."
      case .userCanceledAuthorization: "The user closed the authorization sheet."
      case .userAuthorizationTimedOut: "The user did not authorize in time."
      case .commandNotSupported: "The command cannot be sent to the Secure Element."
      case .network: "There is no network connection."
      case .resourceUnavailable: "A resource is busy; try again later."
      case .insufficientSpace: "The Secure Element has no room for the credential."
      case .presentmentIntentAssertionTimeout: "The assertion ran out."
      case .featureUnavailable: "This phone lacks the feature."
      case .ineligible: "This phone and its user do not qualify."
      case .invalidView: "The scene cannot present the transaction."
      case .acquiredResourceRelinquished: "The system took the Secure Element back."
      case .conditionsNotSatisfied: "The phone needs a passcode and an iCloud account."
      case .invalidInput: "An argument is not valid."
      case .invalidProductConfigID: "No product has that configuration UUID."
      case .internalError: "The system failed."
      }
    }

    /// Lets `catch CredentialSession.ErrorCode.userDeclined` match, which is not a case.
    public static func ~= (pattern: ErrorCode, error: any Error) -> Bool { error as? ErrorCode == pattern }
  }
}
