import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Payments that rightly need a login only above some amount, or after some number of them.
extension Guards {
  /// How often a command is sent to use up what it may do with no login.
  private static let allowanceLimit: Int = 100
  /// How far into the data an amount is looked for.
  private static let amountPlaces: Int = 8

  /// Whether the last command has a new effect each time, and a PIN decides on a larger amount or on a later turn.
  func isSmallPayment(_ path: [Action]) throws(TesseraError) -> Bool {
    guard let command = path.last?.command, let outcome = try last(path), outcome.hasStored else { return false }
    let pins = proofs.filter { $0.isLogin && $0.isPortable && $0.kind == .pin }.firsts(by: \.command)
    func needsPIN(_ command: [UInt8], after start: [Action]) throws(TesseraError) -> Bool {
      guard let without = try last(start + [.send(command)]), !without.isAccepted else { return false }
      for pin in pins where try bench.succeeds(start + pin.actions) {
        if try last(start + pin.actions + [.send(command)])?.status != without.status { return true }
      }
      return false
    }
    guard !pins.isEmpty, let again = try last(path + [.send(command)]) else { return false }
    guard again.isAccepted else {
      // One payment may use up the allowance. But a form that no script has, and that works once, is a back door.
      return try steps.contains { $0.command.header == command.header } ? needsPIN(command, after: path) : false
    }
    guard !again.stores.allSatisfy(outcome.stores.contains) else { return false }
    for (place, byte) in command.dataField.enumerated().prefix(Self.amountPlaces) {
      for larger in [byte &+ 1, 0x04, 0x10, 0x40, 0x7F, .max] where larger > byte {
        if try needsPIN(command.with([larger], inDataAt: place), after: path.dropLast()) { return true }
      }
    }
    return try needsPIN(command, after: usingUp(path))
  }

  /// The path, with its last action repeated until that is refused, or for long enough.
  func usingUp(_ path: [Action]) throws(TesseraError) -> [Action] {
    var longer = path
    let end = bench.meter.work + Meter.second / 10
    while longer.count < path.count + Self.allowanceLimit, bench.meter.work < end, try bench.succeeds(longer) {
      longer += path.suffix(1)
    }
    return longer
  }
}
