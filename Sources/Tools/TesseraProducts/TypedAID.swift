import TesseraISO7816
import TesseraSupport

// AIDs as people write them.

extension AID {
  /// The error quotes the word.
  package init(typed word: some StringProtocol) throws(TesseraError) {
    do { try self.init(hex: word) } catch { throw error.at("AID \"\(word.prefix(40).printable)\"") }
  }
}

extension JSONField {
  package func aid() throws(TesseraError) -> AID {
    let bytes = try bytes(limit: .max)
    do { return try AID(bytes: bytes) } catch { throw self.error(error.reason) }
  }
}
