import TesseraISO7816
import TesseraRuntime

/// One loss of power in a scenario.
public struct Tear: Sendable, CustomStringConvertible {
  /// Where the power failed, counting the scenario's writes from 1. Give it as `only:` to replay this tear.
  public let cut: PowerCut
  /// The command in which it failed. Nil if that was in something else, such as an install or a hook.
  public let command: [UInt8]?
  /// The cut, the write and the command, in words.
  public let description: String
}

/// What came of cutting the power at each write of a scenario.
public struct TearReport: Sendable {
  /// A tear after which the invariant did not hold.
  public struct Failure: Error, CustomStringConvertible {
    /// Where the power failed.
    public let tear: Tear
    /// What the invariant threw.
    public let error: any Error

    /// Both, in words.
    public var description: String { "\(tear): \(error)" }
  }

  /// Every tear that was tried: one before each write, and one after.
  public let tears: [Tear]
  /// Those that broke the invariant.
  public let failures: [Failure]
}

extension SecureElement {
  /// Runs `scenario` on a fork of this card for each place at which the power can fail, and `invariant` after each.
  ///
  /// The scenario must make the same writes each time, and at least one. Once the power has failed it may throw, or
  /// carry on as a terminal that retries does. This card is not changed.
  public nonisolated(nonsending) func exploreTears(
    only: PowerCut? = nil, _ scenario: nonisolated(nonsending) (SecureElement) async throws -> Void,
    invariant: nonisolated(nonsending) (SecureElement, Tear) async throws -> Void
  ) async throws -> TearReport {
    let start: SecureElement = try fork()
    return try await TearReport(only: only, card: { try start.fork() }, scenario: scenario, invariant: invariant)
  }
}

extension TearReport {
  /// `card` makes a card in the same state each time.
  package nonisolated(nonsending) init(
    only: PowerCut?, card: () throws -> SecureElement,
    scenario: nonisolated(nonsending) (SecureElement) async throws -> Void,
    invariant: nonisolated(nonsending) (SecureElement, Tear) async throws -> Void
  ) async throws {
    let whole: SecureElement = try card()
    let before: Int = whole.writeCount
    try await scenario(whole)
    let count = try CutRun.checked(writeCount: whole.writeCount - before)
    if let only, !(1...count).contains(only.write) {
      throw TesseraError.invalid(.outOfRange, "the scenario makes \(count) writes, so there is no write \(only.write)")
    }

    nonisolated(nonsending) func run(with cut: PowerCut) async throws -> (card: SecureElement, seen: CutRun.Seen) {
      let run = try CutRun(on: card(), cut: cut)
      do { try await scenario(run.card) } catch { return (run.card, try run.end(.failure(error))) }
      return (run.card, try run.end(.success(())))
    }
    var (tears, failures): ([Tear], [Failure]) = ([], [])
    for number in only.map({ $0.write...$0.write }) ?? 1...count {
      // Only the run in which a write is made can say what it is.
      let after = try await run(with: .afterWrite(number))
      for cut in only.map({ [$0] }) ?? [PowerCut.beforeWrite(number), .afterWrite(number)] {
        let torn = cut == .afterWrite(number) ? after.card : try await run(with: cut).card
        let tear = after.seen.tear(at: cut, of: count)
        tears.append(tear)
        do { try await invariant(torn, tear) } catch { failures.append(Failure(tear: tear, error: error)) }
      }
    }
    self.init(tears: tears, failures: failures)
  }
}

extension TearReport: CustomStringConvertible {
  /// How many cuts were tried, and how many broke the invariant.
  public var description: String { "tears: \(tears.count), failures: \(failures.count)" }
}
