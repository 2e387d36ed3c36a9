import TesseraISO7816
import TesseraProducts
import TesseraSupport

/// How Apple's static entry points find their phone and app. An object that they make keeps both.
extension Phone.App {
  @TaskLocal static var bound: Phone.App?
  private static let chosenForProcess: Lock<Phone.App?> = Lock(nil)

  /// The app for code that runs outside ``run(_:)``, such as a detached task. In tests, leave this unset.
  public static var processWide: Phone.App? {
    get { chosenForProcess.withLock { $0 } }
    set { _ = chosenForProcess.withLock { exchange(&$0, with: newValue) } }
  }

  /// The app that Apple's entry points would find now. It gives a program that uses `TESSERA_LOAD` its scene.
  public static var running: Phone.App {
    get throws(TesseraError) { try find() }
  }

  /// Runs `body` as this app. Child tasks and `Task { }` inherit that; a detached task does not.
  public nonisolated(nonsending) func run<Value>(_ body: nonisolated(nonsending) () async throws -> Value)
    async rethrows -> Value
  {
    try await Self.$bound.withValue(newlyBound) { try await body() }
  }

  /// The same, for a callback on a dispatch queue.
  package func bind<Value>(_ body: () -> Value) -> Value { Self.$bound.withValue(newlyBound, operation: body) }

  private var newlyBound: Phone.App {
    engine.startWatching()
    return engine.update {
      Phone.App(engine: engine, id: id, launch: launch ?? $0.apps[id].launch, binding: $0.newID())
    }
  }

  /// For an entry point that starts something. The app that it gives belongs to the present launch.
  static func current() throws(TesseraError) -> Phone.App {
    var app = try find()
    app.launch = try app.engine.update { [app] state throws(TesseraError) in
      let quits = state.apps[app.id].quits
      guard quits.dropFirst(app.launch ?? quits.count).allSatisfy({ $0.spares(binding: app.binding) }) else {
        let cause =
          "this task is from before \(state.apps[app.id].name) quit; to act as the relaunched app, call its run { } again"
        throw state.refuse(TesseraError(.appHasQuit, cause), cause)
      }
      return quits.count
    }
    return app
  }

  static func find() throws(TesseraError) -> Phone.App {
    if let app = bound ?? processWide { return app }
    if let app = try fromEnvironment.get() { return app }
    throw TesseraError(
      .noPhone,
      """
      no simulated phone is bound. In a test, call this inside `phone.run { }`, which a detached task or a dispatch queue \
      does not inherit; for those, use the trait `.exclusivePhone`. \
      In a program, set TESSERA_LOAD to its products, such as TESSERA_LOAD=badge, or set Phone.App.processWide.
      """)
  }

  private static let fromEnvironment: Result<Phone.App?, TesseraError> = Result { () throws(TesseraError) in
    guard let list = Invocation.variable("TESSERA_LOAD"), !list.isEmpty else { return nil }
    let phone: Phone = Phone(clock: VirtualClock(followingRealTimeFrom: .now))
    for item in list.split(separator: ",") {
      let name: String = String(item.drop(while: \.isWhitespace).reversed().drop(while: \.isWhitespace).reversed())
      try TesseraError.at("TESSERA_LOAD") { phone.register(try Loadable(name).product(named: name)) }
    }
    if let socket = Invocation.variable("TESSERA_READER"), !socket.isEmpty {
      do throws(TesseraError) { try phone.stayInReader(at: socket) } catch { throw error.at("TESSERA_READER") }
    }
    return phone.app
  }
}
