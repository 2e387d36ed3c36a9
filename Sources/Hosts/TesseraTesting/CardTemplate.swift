import Tessera
import TesseraSupport

/// A card that is installed and personalized once, and forked for each test. Keep it in a `static let`.
public final class CardTemplate: Sendable {
  private let make: @Sendable () async throws -> SecureElement
  private let made: Lock<Task<SecureElement, any Error>?> = Lock(nil)

  /// Names what to load, as `SecureElement(loading:)` does. Nothing happens until the first test asks for a card.
  public init(
    loading names: String..., profile: String = "standard", seed: UInt64? = nil,
    isolation: Isolation? = .fromEnvironment, coverage: Coverage? = nil,
    fileID: String = #fileID, line: Int = #line,
    personalize: @escaping @Sendable (SecureElement) async throws -> Void = { _ in }
  ) {
    make = {
      // Any test may be the first to ask, so the template's own place names its series.
      let seed = try DrawnSeeds.next(unless: seed, in: "\(fileID):\(line)")
      let card: SecureElement = try SecureElement(
        names: names, profile: profile, seed: seed, isolation: isolation, coverage: coverage)
      // So that the script of a test's trace starts with the personalization.
      let trace = Trace(of: card)
      try await personalize(card)
      try card.loseField()
      card.remove(trace)
      return card
    }
  }

  /// A card of the test's own, not yet powered. If the template could not be made, every call throws that error.
  public func card() async throws -> SecureElement {
    let task: Task<SecureElement, any Error> = made.withLock { [make] made in
      let task: Task<SecureElement, any Error> = made ?? Task(operation: make)
      made = task
      return task
    }
    return try await task.value.fork()
  }
}
