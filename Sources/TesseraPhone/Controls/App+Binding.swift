import FoundationEssentials
import TesseraISO7816
import TesseraProducts
import TesseraRuntime
import TesseraSupport

/// How Apple's static entry points find their phone and app. An object that they make keeps both.
extension Phone.App {
  @TaskLocal private static var bound: Phone.App?
  private static let chosenForProcess: Lock<Phone.App?> = Lock(nil)

  /// The app for code that runs outside ``run(_:)``, such as a detached task. In tests, leave this unset.
  public static var processWide: Phone.App? {
    get { chosenForProcess.withLock { $0 } }
    set { _ = chosenForProcess.withLock { exchange(&$0, with: newValue) } }
  }

  /// Runs `body` as this app. Child tasks and `Task { }` inherit that; a detached task does not.
  public nonisolated(nonsending) func run<Value>(_ body: nonisolated(nonsending) () async throws -> Value)
    async rethrows -> Value
  {
    try await Self.$bound.withValue(self) { try await body() }
  }

  package static func current() throws(TesseraError) -> Phone.App {
    if let app = bound ?? processWide { return app }
    if let app = try fromEnvironment.get() { return app }
    throw TesseraError(
      .noPhone,
      """
      no simulated phone is bound. In a test, call this inside `phone.run { }`, which a detached task does not inherit. \
      In a program, set TESSERA_LOAD to its products, such as TESSERA_LOAD=badge, or set Phone.App.processWide.
      """)
  }

  /// For an entry point that cannot throw. Answering false would let a test pass without a phone.
  package static func currentOrCrash() -> Phone.App {
    do { return try current() } catch { fatalError("Tessera: \(error)") }
  }

  private static let fromEnvironment: Result<Phone.App?, TesseraError> = Result { () throws(TesseraError) in
    guard let list = Invocation.variable("TESSERA_LOAD"), !list.isEmpty else { return nil }
    let phone: Phone = Phone(clock: VirtualClock(followsRealTime: true))
    for item in list.split(separator: ",") {
      let name: String = String(item.drop(while: \.isWhitespace).reversed().drop(while: \.isWhitespace).reversed())
      do throws(TesseraError) {
        phone.register(try Loadable(name).product(named: name))
      } catch {
        throw error.at("TESSERA_LOAD")
      }
    }
    return phone.app
  }
}
