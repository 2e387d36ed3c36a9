import Tessera
import TesseraSupport

/// Gives one test at a time the binding of the whole process.
enum ProcessWidePhone {
  private struct State {
    var isTaken: Bool = false
    var phone: Phone?
    var queue: ArraySlice<CheckedContinuation<Void, Never>> = []
  }

  private static let state: Lock<State> = Lock(State())
  /// A test and its suite may both have the trait.
  @TaskLocal private static var hasTurn: Bool = false

  static var current: Phone? { state.withLock { $0.phone } }

  static func bind(_ phone: Phone, during body: () async throws -> Void) async rethrows {
    let needsTurn = !hasTurn
    if needsTurn { await takeTurn() }
    let before = (phone: state.withLock { exchange(&$0.phone, with: phone) }, app: Phone.App.processWide)
    Phone.App.processWide = phone.app
    defer {
      Phone.App.processWide = before.app
      state.withLock { $0.phone = before.phone }
      if needsTurn { endTurn() }
    }
    try await $hasTurn.withValue(true) { try await body() }
  }

  private static func takeTurn() async {
    await withCheckedContinuation { continuation in
      state.withLock { state in
        if exchange(&state.isTaken, with: true) { state.queue.append(continuation) } else { continuation.resume() }
      }
    }
  }

  private static func endTurn() {
    state.withLock { state in
      if let next = state.queue.popFirst() { next.resume() } else { state.isTaken = false }
    }
  }
}
