extension Phone {
  /// What kind of phone it is, and which of Apple's accounts it follows where they differ or say nothing.
  public struct Settings: Sendable {
    /// Whether the device and its user qualify for either framework.
    public var isEligible: Bool = true
    /// Whether it has NFC at all.
    public var hasNFC: Bool = true
    /// Whether it can run a `CardSession`.
    public var supportsCardSession: Bool = true
    /// Whether it has the passcode and iCloud account that provisioning needs.
    public var hasPasscodeAndAccount: Bool = true
    /// The chip's release, of the form `JCOP X.Y`. With none, `secureElementInfo` throws `featureUnavailable`.
    public var hardwareRelease: String? = "JCOP 0.0"

    /// The timing of `PresentmentIntentAssertion`.
    public var assertionTiming: AssertionTiming = .referencePages
    /// How long a credential is pending.
    public var installationTime: Duration = .seconds(1)
    /// How long a credential session outlives its app's leaving the foreground, unless it is transceiving.
    public var backgroundDelay: Duration = .seconds(2)
    /// Whether entering wired mode selects the authorized instance, or else the first.
    public var selectsOnEnteringWiredMode: Bool = true
    /// Whether a call that starts card emulation returns only after the first tap, as the samples in Apple's article expect.
    /// A tap ends when a reader that has sent a command leaves. The call also returns if the emulation ends first.
    public var returnsAfterFirstTap: Bool = false

    /// Whether `stopEmulation` invalidates a `CardSession`.
    public var stopEmulationEndsSession: Bool = true
    /// How long host card emulation cannot start, after it ran out of time or in a session that stopped it.
    public var emulationCoolDown: Duration = .seconds(15)
    /// Whether a `CardSession` gets `readerDeselected` when the reader moves from one of its AIDs to another.
    public var deselectsBetweenAIDs: Bool = false
    /// How long a reader waits for a `CardSession`'s answer.
    public var readerTimeout: Duration = .seconds(5)

    /// Whether what is a `fatalError` on iOS throws instead, and is recorded in ``Phone/fatalErrors``.
    public var throwsInsteadOfCrashing: Bool = false

    /// After about this much real time in which an app waits and nothing happens, standard error says what it waits for.
    /// Set it before the app first runs.
    public var stallNotice: Duration = .seconds(30)
  }

  /// How long a `PresentmentIntentAssertion` lasts, and how soon an app can have another.
  public struct AssertionTiming: Hashable, Sendable {
    /// How long one lasts.
    var lifetime: Duration
    /// How long an app must wait after giving one up.
    var coolDown: Duration
    /// How many an app can acquire within ``quotaPeriod``, if there is a limit.
    var quota: Int?
    /// The period of the quota.
    var quotaPeriod: Duration = .seconds(80)

    /// Apple's reference pages: 60 seconds, and 15 to wait after relinquishing.
    public static let referencePages: AssertionTiming = AssertionTiming(lifetime: .seconds(60), coolDown: .seconds(15))
    /// Apple's article: 15 seconds, and two in 80.
    public static let article: AssertionTiming = AssertionTiming(lifetime: .seconds(15), coolDown: .zero, quota: 2)
    /// What passes under both.
    public static let strictest: AssertionTiming = AssertionTiming(
      lifetime: .seconds(15), coolDown: .seconds(15), quota: 2)
  }

  /// What is wrong with a phone. Each lasts until it is cleared, unless it says otherwise.
  public struct Faults: Sendable {
    /// Provisioning throws `network`, and an installation that ends now fails.
    public var hasNoNetwork: Bool = false
    /// Provisioning finds no room, however much the card has.
    public var isCardFull: Bool = false
    /// Calls that need the card or the system's service throw `resourceUnavailable` or `systemNotAvailable`.
    public var isResourceBusy: Bool = false
    /// Readers get no answer, and a `CardSession` that is emulating ends with `radioDisabled`.
    public var isRadioOff: Bool = false
    /// The next `transceive` throws `acquiredResourceRelinquished`, and clears this.
    public var reclaimsCard: Bool = false
    /// How many of the next calls of `respond` throw `transmissionError`. `.max` never runs out.
    public var transmissionErrors: Int = 0

    /// No faults.
    public init() {}
  }

  /// What Apple has granted an app. It starts with everything.
  public struct Entitlements: Sendable {
    /// `com.apple.developer.secure-element-credential`.
    public var secureElementCredential: Bool = true
    /// `com.apple.developer.secure-element-credential.default-contactless-app`.
    public var credentialDefaultApp: Bool = true
    /// `com.apple.developer.nfc.hce`.
    public var hce: Bool = true
    /// `com.apple.developer.nfc.hce.default-contactless-app`.
    public var hceDefaultApp: Bool = true
    /// `com.apple.developer.nfc.hce.iso7816.select-identifier-prefixes`, in hex. It starts with those of the PPSE and
    /// the three samples.
    public var selectIdentifierPrefixes: [String] = ["325041592E", "A000000003", "D276000085", "A000000308"]
    /// `com.apple.developer.nfc.readersession.formats`. A tag session needs `TAG`, and an NDEF session any entry.
    public var readerSessionFormats: [String] = ["NDEF", "TAG"]

    /// Every entitlement.
    public init() {}
  }
}
