import TesseraISO7816

/// A digest, a MAC or a cipher that can take its input in pieces.
///
/// Its running state is bytes that the caller keeps, so a card can hold it across a fork. No bytes are the state before
/// any input. The state may come from a plugin, so one that is damaged is an error and never a trap.
package protocol SteppedOperation: Sendable {
  /// Takes a piece, and returns as much output as is ready. If it throws, the state is as it was.
  func update(_ state: inout [UInt8], with input: [UInt8]) throws(TesseraError) -> [UInt8]

  /// Takes the last piece, and returns the rest of the output.
  func finish(_ state: [UInt8], with input: [UInt8]) throws(TesseraError) -> [UInt8]
}

/// Gathers a message for an algorithm that needs all of it at once. Its output is the message.
package struct WholeMessage: SteppedOperation {
  /// The most bytes that can come before the last piece.
  package static let limit: Int = 65_536

  package init() {}

  package func update(_ state: inout [UInt8], with input: [UInt8]) throws(TesseraError) -> [UInt8] {
    guard state.count + input.count <= Self.limit else {
      throw invalid("this algorithm keeps its input, and takes at most \(Self.limit) bytes before the last piece")
    }
    state += input
    return []
  }

  package func finish(_ state: [UInt8], with input: [UInt8]) -> [UInt8] { state + input }
}

var damagedState: TesseraError { invalid("the running state is not one that this algorithm has left") }
