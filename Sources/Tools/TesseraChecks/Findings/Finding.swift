import TesseraISO7816
import TesseraRuntime
import TesseraScripts
import TesseraSupport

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

    /// In either case. An error says which kinds there are.
    init(typed name: String) throws(TesseraError) {
      guard let kind = Kind(rawValue: name.lowercased()) else {
        let names = Self.allCases.map(\.rawValue)
        let advice = name.nearest(among: names).map { "did you mean \($0)?" }
        throw .invalid(
          .notFound,
          "\"\(name.prefix(40).printable)\" is no kind of finding; "
            + (advice ?? "the kinds are " + names.joined(separator: ", ")))
      }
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
  /// Of the command that has the fault.
  var instruction: UInt8?
  /// The line that says that it is meant. It then fails no check.
  var acceptance: Acceptance?

  /// The reproducer, as a file.
  package var text: String { (["# \(kind.rawValue): \(summary)"] + script.lines).joined(separator: "\n") }
}
