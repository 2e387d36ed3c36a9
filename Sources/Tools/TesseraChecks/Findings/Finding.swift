import TesseraISO7816
import TesseraRuntime
import TesseraScripts

/// A fault in an applet, with a script that fails for as long as it is there.
package struct Finding: Sendable {
  /// Each stage of a check declares the kinds that it finds.
  package struct Kind: Hashable, Sendable {
    package static let allCases: [Kind] = ofGuards + ofTears + ofData + ofSearch + ofMemory + [.script]
    /// One of the author's own expectations fails, or the instance cannot be selected at all.
    package static let script: Kind = Kind(
      "script", advice: "Mend the applet or the script; `tessera run` shows both replies.")

    package let rawValue: String
    package let advice: String

    init(_ rawValue: String, advice: String) { (self.rawValue, self.advice) = (rawValue, advice) }

    package init?(rawValue: String) {
      guard let kind = Self.allCases.first(where: { $0.rawValue == rawValue }) else { return nil }
      self = kind
    }

    package static func == (left: Kind, right: Kind) -> Bool { left.rawValue == right.rawValue }

    package func hash(into hasher: inout Hasher) { hasher.combine(rawValue) }
  }

  package let kind: Kind
  package let instance: AID
  package let summary: String
  /// Nil if the code has none that can be told, as in a plugin without debug data.
  package var place: SourcePlace?
  /// The fields or records that it concerns.
  package var fields: [String] = []
  package let script: Script
  /// It is only advice: it fails no check, and its script may pass.
  package var isWarning: Bool = false

  /// The reproducer, as a file.
  package var text: String { (["# \(kind.rawValue): \(summary)"] + script.lines).joined(separator: "\n") }
}
