import FoundationEssentials
import TesseraProducts
import TesseraRuntime

/// A simulated iPhone: a card, apps, a user, a clock and an NFC controller. A test drives it, while the code under test
/// sees it through Apple's `SecureElementCredential` and `CoreNFC`.
///
/// Phones share nothing, so parallel tests can each have one.
public final class Phone: Sendable {
  /// What has the card or the antenna.
  public enum Mode: Sendable {
    /// Nothing.
    case idle
    /// An app can send commands to one of its credentials.
    case wired
    /// A reader can reach a credential.
    case cardEmulation
    /// A reader can reach an app's `CardSession`.
    case hostCardEmulation
  }

  /// An authorized transaction, for which Apple may bill the app's provider.
  public struct BillableEvent: Hashable, Sendable {
    /// The app's name.
    public let app: String
    /// The credential's identifier.
    public let credential: UUID
    /// ``Mode/wired`` or ``Mode/cardEmulation``.
    public let mode: Mode
  }

  /// The Secure Element. Trace it to see the whole phone, or set a power cut on it.
  public let card: SecureElement
  let engine: PhoneEngine

  /// A phone with one entitled app in the foreground, and a user who approves everything.
  ///
  /// - Parameters:
  ///   - products: What its apps can provision, by configuration UUID.
  ///   - card: Its Secure Element, which it takes over, with any credentials that a phone has put on it. Apps find
  ///     theirs again by name. The card's seed is the phone's too.
  ///   - clock: The clock of its timers.
  public init(products: [Product] = [], card: SecureElement = SecureElement(), clock: VirtualClock = VirtualClock()) {
    self.card = card
    engine = PhoneEngine(state: PhoneState(card: card), clock: clock)
    for product in products { register(product) }
    addApp(named: "App").enterForeground()
  }

  deinit { engine.stopWatching() }

  /// The clock of its timers.
  public var clock: VirtualClock { engine.clock }

  /// The app that it started with.
  public var app: App { App(engine: engine, id: 0) }

  /// The person who holds it.
  public var user: User { User(engine: engine) }

  /// What kind of phone it is, and which of Apple's accounts it follows.
  public var settings: Settings {
    get { engine.update { $0.settings } }
    set { engine.update { $0.settings = newValue } }
  }

  /// What is wrong with it at present.
  public var faults: Faults {
    get { engine.update { $0.faults } }
    set { engine.update { $0.setFaults(newValue) } }
  }

  /// What has the card or the antenna.
  public var mode: Mode { engine.update { $0.mode } }

  /// Every app's credentials, oldest first.
  public var credentials: [StoredCredential] { engine.update { $0.credentials } }

  /// Every sheet that the system has shown, oldest first.
  public var sheets: [Sheet] { engine.update { $0.sheets } }

  /// Every authorized transaction, oldest first.
  public var billableEvents: [BillableEvent] { engine.update { $0.billableEvents } }

  /// What would have crashed an app on iOS, if ``Settings/throwsInsteadOfCrashing`` is set.
  public var fatalErrors: [String] { engine.update { $0.fatalErrors } }

  /// Lets apps provision a product. It replaces one with the same configuration UUID.
  public func register(_ product: Product) {
    engine.update { $0.register[product.configurationUUID] = product }
  }

  /// Installs another app, which is not running.
  public func addApp(named name: String, entitlements: Entitlements = Entitlements()) -> App {
    App(engine: engine, id: engine.update { $0.addApp(named: name, entitlements: entitlements) })
  }

  /// Runs `body` as ``app``; see ``App/run(_:)``.
  public nonisolated(nonsending) func run<Value>(_ body: nonisolated(nonsending) () async throws -> Value)
    async rethrows -> Value
  {
    try await app.run(body)
  }
}

/// Waiting for an app's own tasks. The timeouts are in real time, and throw ``TesseraError`` with the code `timedOut`.
extension Phone {
  /// How long a wait lasts unless a test says otherwise.
  @usableFromInline static let defaultTimeout: Duration = .seconds(30)

  /// Waits until a sheet of that kind is showing, which needs a user who keeps it waiting.
  @discardableResult
  public func waitForSheet(_ kind: Sheet.Kind, timeout: Duration = defaultTimeout) async throws -> Sheet {
    try await engine.wait(for: "the \(kind) sheet", timeout: timeout) { state in
      state.sheets.last { $0.kind == kind && $0.outcome == nil }
    }
  }

  /// Waits until scene delegates have had the calls that follow `enterForeground()`, `enterBackground()` and `quit()`.
  public func waitForScenes() async { await engine.makeSceneCalls() }

  /// Waits until the phone is in that mode.
  public func waitForMode(_ mode: Mode, timeout: Duration = defaultTimeout) async throws {
    _ = try await engine.wait(for: "the mode \(mode)", timeout: timeout) { $0.mode == mode ? true : nil }
  }

  /// Waits until an installation is under way, then advances the clock until all that are have ended.
  public func finishInstalling(timeout: Duration = defaultTimeout) async throws {
    let end: Duration = try await engine.wait(for: "an app to provision", timeout: timeout) { $0.endOfInstallations }
    clock.advance(by: end - clock.now.offset)
  }

  /// Waits until any condition holds, of the phone or of the app. It is tried every millisecond.
  public nonisolated(nonsending) func wait(
    timeout: Duration = defaultTimeout, until condition: nonisolated(nonsending) () async throws -> Bool
  ) async throws {
    let deadline: ContinuousClock.Instant = .now + timeout
    while try await !condition() {
      guard .now < deadline else { throw engine.timeout(after: timeout, waitingFor: "a condition") }
      try await Task.sleep(for: .milliseconds(1))
    }
  }
}
