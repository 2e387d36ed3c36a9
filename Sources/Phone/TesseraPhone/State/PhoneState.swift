import FoundationEssentials
import TesseraCredentials
import TesseraCrypto
import TesseraISO7816
import TesseraLinks
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraSupport

/// All that a phone is. Its rules are the extensions in this folder, `Credentials`, `HostEmulation` and `TagReading`.
struct PhoneState: Sendable {
  let card: SecureElement
  var settings: Phone.Settings = Phone.Settings()
  var faults: Phone.Faults = Phone.Faults()
  var now: Duration = .zero
  var timers: [(timer: Timer, deadline: Duration)] = []

  var apps: [AppState] = []
  var foregroundApp: AppID?
  var defaultApp: AppID?
  var reactions: [Phone.Sheet.Kind: Phone.User.Reaction] = [:]
  var sheets: [Phone.Sheet] = []
  /// The present stay in a reader's field.
  var field: Int?
  /// How often a reader has lost the phone's card.
  var departures: Int = 0
  /// Each stays until it has returned.
  var sceneCalls: ArraySlice<SceneCall> = []
  /// As the card has them.
  var notes: PhoneNotes = PhoneNotes()

  var register: [UUID: Product] = [:]
  var credentials: [Phone.StoredCredential] = []
  var credentialSessions: [Int: CredentialSessionState] = [:]
  /// The `PresentmentIntentAssertion` that an app holds. A phone has at most one.
  var assertion: (id: Int, session: Int, app: AppID)?
  var billableEvents: [Phone.BillableEvent] = []

  var cardSessions: [Int: CardSessionState] = [:]
  var nfcAssertion: (id: Int, app: AppID)?
  var nfcAssertionAvailableAt: Duration = .zero
  var hostEmulationAvailableAt: Duration = .zero
  /// How commands that went to an app ended, until their reader has seen it.
  var readerResults: [Int: Result<ResponseAPDU, TesseraError>] = [:]

  var tag: FaultyReader?
  var tagSession: TagSessionState?
  /// Why sessions ended, until their app has been told.
  var tagSessionEnds: [Int: ReaderFailure] = [:]
  var isOwnFieldOn: Bool = false
  var scans: [Phone.Scan] = []

  let activity: Activity = Activity()
  private(set) var fatalErrors: [String] = []
  var random: RandomStream
  private var lastID: Int = 0

  init(card: SecureElement) {
    self.card = card
    random = RandomStream(seed: card.seed, epoch: card.read(\.random.epoch), name: Array("phone".utf8))
    credentials = card.read(Phone.StoredCredential.all)
    card.configure { state in
      state.hasOwnPower = true
      state.expose(nil)
    }
    readNotes()
  }

  mutating func newID() -> Int {
    lastID += 1
    return lastID
  }

  var mode: Phone.Mode {
    if emulatingCardSession != nil { return .hostCardEmulation }
    switch sessionWithCard.flatMap({ credentialSessions[$0]?.mode }) {
    case .wired: return .wired
    case .cardEmulation: return .cardEmulation
    default: return .idle
    }
  }

  /// Puts a line on the card's timeline.
  func note(_ app: AppID?, _ text: @autoclosure () -> String) {
    activity.changeCount.withLock { $0 += 1 }
    card.record(.phone(now, source: app.map { apps[$0].name } ?? "phone", text()))
  }

  /// Crashes as iOS does, or records the cause and returns an error to throw.
  mutating func crash(_ app: AppID, _ cause: String) -> TesseraError {
    let message: String = "\(apps[app].name) would crash on iOS: \(cause)"
    guard settings.throwsInsteadOfCrashing else { fatalError("Tessera: \(message)") }
    fatalErrors.append(message)
    return TesseraError(.fatalOnDevice, message)
  }

  /// Returns an error to throw. Apple's errors carry no reason, so the trace gets it.
  func refuse<Failure: Error>(_ failure: Failure, _ reason: @autoclosure () -> String) -> Failure {
    let reason = reason()
    activity.lastRefusal.withLock { $0 = reason }
    note(nil, reason)
    return failure
  }

  /// Runs one of Apple's calls, and traces it and its error.
  mutating func call<Value>(_ name: String, by app: AppID, _ body: (inout PhoneState) throws -> Value) throws -> Value {
    note(app, name)
    activity.lastRefusal.withLock { $0 = nil }
    do {
      return try body(&self)
    } catch {
      note(app, "\(name) throws \(error)")
      apps[app].lastError = "\(name) threw \(error)" + (activity.lastRefusal.withLock { $0 }.map { ": " + $0 } ?? "")
      throw error
    }
  }
}

/// What even the rules that change nothing leave a record of, so that a stall can be explained.
final class Activity: Sendable {
  let changeCount: Lock<Int> = Lock(0)
  let lastRefusal: Lock<String?> = Lock(nil)
}

/// Events that an app has not read yet.
struct EventQueue<Event: Sendable>: Sendable {
  /// An app that never reads its events loses the oldest, and does not fill the memory.
  private static var limit: Int { 10_000 }

  private var events: ArraySlice<Event> = []
  private var isFinished: Bool = false

  mutating func post(_ event: Event, isLast: Bool = false) {
    if events.count == Self.limit { events.removeFirst() }
    events.append(event)
    isFinished = isLast
  }

  /// Nil if there is nothing yet, and `.some(nil)` after the last.
  mutating func take() -> Event?? {
    if let event = events.popFirst() { return event }
    return isFinished ? .some(nil) : nil
  }
}
