import FoundationEssentials
import TesseraISO7816

extension Encodable {
  /// The value as JSON in UTF-8, with sorted keys so that it is the same in every run.
  ///
  /// - Parameter isIndented: Whether to lay it out for people. Otherwise it is one line.
  package func json(isIndented: Bool = false) throws(TesseraError) -> [UInt8] {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    if isIndented { encoder.outputFormatting.insert(.prettyPrinted) }
    do { return [UInt8](try encoder.encode(self)) } catch {
      throw TesseraError(.invalidInput, "cannot write JSON: \(error)")
    }
  }
}

/// A value whose type is not known until it is written.
package struct JSONAny: Encodable {
  private let value: any Encodable

  package init(_ value: any Encodable) { self.value = value }

  package func encode(to encoder: any Encoder) throws { try value.encode(to: encoder) }
}
