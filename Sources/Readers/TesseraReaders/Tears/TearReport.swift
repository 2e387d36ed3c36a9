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
    let start = try fork()
    let series = TearSeries(by: .reruns, only: only) { () throws(TesseraError) in try start.fork() }
    var tears: [Tear] = []
    var failures: [TearReport.Failure] = []
    while let (card, tear) = try await series.next(awaiting: scenario) {
      tears.append(tear)
      do { try await invariant(card, tear) } catch { failures.append(TearReport.Failure(tear: tear, error: error)) }
    }
    return TearReport(tears: tears, failures: failures)
  }
}

extension TearReport: CustomStringConvertible {
  /// How many cuts were tried, and how many broke the invariant.
  public var description: String { "tears: \(tears.count), failures: \(failures.count)" }
}
