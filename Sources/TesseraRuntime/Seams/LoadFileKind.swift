import TesseraISO7816

/// A kind of code whose bytes are part of the card. It makes the modules again when a saved card is opened.
package protocol LoadFileKind: Sendable {
  /// What images call it. It never changes.
  var name: String { get }

  /// Checks the bytes of a load file as outside data, and returns its modules. Each must carry the file's origin.
  func modules(of file: LoadFile, bytes: [UInt8]) throws(TesseraError) -> [Module]
}
