// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation

import CTesseraHost
import Tessera
import TesseraSupport

// The functions for snapshots and tears.

private final class HeldSnapshot: HeldByC {
  static let noun: String = "snapshot"

  let snapshot: SecureElement.Snapshot
  let worksAfterFork: Bool

  init(of held: HeldCard) throws(TesseraError) {
    snapshot = try held.card.snapshot()
    worksAfterFork = held.isolation == nil
  }
}

/// The scenario's context is the caller's to share between threads.
private final class HeldTears: HeldByC, @unchecked Sendable {
  static let noun: String = "series of tears"

  private let series: TearSeries
  private let isRunning: Lock<Bool> = Lock(false)
  /// It has the way in which each fork is held.
  private let model: HeldCard
  private let scenario: tessera_scenario
  private let context: UnsafeMutableRawPointer?

  init(of held: HeldCard, _ scenario: tessera_scenario, context: UnsafeMutableRawPointer?) throws(TesseraError) {
    let start = try held.card.fork()
    series = TearSeries(by: .rerunsInTurn) { () throws(TesseraError) in try start.fork() }
    model = held.holding(start)
    self.scenario = scenario
    self.context = context
  }

  var worksAfterFork: Bool { model.worksAfterFork }

  func next() throws -> (card: HeldCard, tear: Tear)? {
    guard !isRunning.withLock({ exchange(&$0, with: true) }) else {
      throw TesseraError.invalid(.wrongMoment, "the series of tears is running its scenario already")
    }
    defer { isRunning.withLock { $0 = false } }
    var last = model
    let found = try series.next { card throws(TesseraError) in
      last = model.holding(card)
      let lent = Handles.add(last)
      defer { try? Handles.remove(lent, as: HeldCard.self) }
      guard scenario(lent, context) != 0 else {
        throw TesseraError(.scenarioFailed, "the scenario failed while the card had power")
      }
    }
    return found.map { (last, $0.tear) }
  }
}

@c @implementation
public func tessera_card_snapshot(_ card: Handle, _ snapshot: Out<Handle>) -> Failure {
  snapshot?.pointee = nil
  return answer(for: card) { held in
    let result = try required(snapshot, "snapshot")
    result.pointee = Handles.add(try HeldSnapshot(of: held))
  }
}

@c @implementation
public func tessera_card_restore(_ card: Handle, _ snapshot: Handle) -> Failure {
  answer(for: card) { try $0.card.restore(Handles.find(snapshot, as: HeldSnapshot.self).snapshot) }
}

@c @implementation public func tessera_snapshot_free(_ snapshot: Handle) -> Failure {
  answer { try Handles.remove(snapshot, as: HeldSnapshot.self) }
}

@c @implementation
public func tessera_tears_new(
  _ card: Handle, _ scenario: tessera_scenario?, _ context: UnsafeMutableRawPointer?, _ tears: Out<Handle>
) -> Failure {
  tears?.pointee = nil
  return answer(for: card) { held in
    let result = try required(tears, "tears")
    result.pointee = Handles.add(try HeldTears(of: held, required(scenario, "scenario"), context: context))
  }
}

@c @implementation
public func tessera_tears_next(_ tears: Handle, _ torn: Out<Handle>, _ description: Out<CString>) -> Failure {
  torn?.pointee = nil
  description?.pointee = nil
  return answer {
    let result = try required(torn, "torn")
    guard let (card, tear) = try Handles.find(tears, as: HeldTears.self).next() else { return }
    result.pointee = Handles.add(card)
    description?.pointee = Lent.text(tear.description)
  }
}

@c @implementation public func tessera_tears_free(_ tears: Handle) -> Failure {
  answer { try Handles.remove(tears, as: HeldTears.self) }
}
