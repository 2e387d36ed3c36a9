internal import CTesseraLoader
import TesseraRuntime

/// A chain of calls within a plugin, innermost first. Its source lines are looked up only when they are asked for.
package struct Backtrace {
  /// The most frames that a worker sends.
  private static let frameLimit: Int = 32

  let offsets: [UInt32]
  private let lines: SourceLines

  /// Sends a worker a request that it answers with offsets in the plugin.
  init(asking link: any WorkerLink, _ request: WorkerMessage, lines: SourceLines) throws(WorkerFailure) {
    try link.send(request)
    let answer = try link.receive()
    guard answer.type == tessera_message_answer else { throw .nonsense }
    offsets = Array([UInt32](packed: answer.parts[0]).prefix(Self.frameLimit))
    self.lines = lines
  }

  /// Those in the author's own code.
  package var places: [SourcePlace] { lines.ownPlaces(at: offsets.map { "0x" + String($0, radix: 16) }) }
}
