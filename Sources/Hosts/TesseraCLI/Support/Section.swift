import Tessera
import TesseraSupport

/// A report that describes one thing. For people it is a heading, a table and the parts below; in JSON it is an object.
struct Section: Report {
  /// The JSON object. Set a key here if no row shows its value as it is. Nil leaves the key out.
  var fields: [String: any Encodable]
  /// What follows the table.
  var linesBelow: [String] = []
  private let heading: String
  private var rows: [(String, String)] = []

  /// - Parameter fields: What the heading says, for JSON.
  init(heading: String, fields: [String: any Encodable] = [:]) { (self.heading, self.fields) = (heading, fields) }

  var lines: [String] { [heading] + table(rows).split(separator: "\n").map(String.init) + linesBelow }

  func encode(to encoder: any Encoder) throws { try fields.mapValues(JSONAny.init).encode(to: encoder) }

  /// Adds a row for people, unless its text is empty, and the JSON fields that say the same.
  mutating func row(_ label: String, _ text: String, fields own: [String: any Encodable] = [:]) {
    if !text.isEmpty { rows.append((label, text.printable)) }
    fields.merge(own) { _, new in new }
  }

  /// Adds a value as a row, and as the JSON field `key`.
  mutating func row(_ label: String, _ value: some Encodable & CustomStringConvertible, key: String) {
    row(label, value.description, fields: [key: value])
  }

  /// Adds a list as one row with commas, and as the JSON field `key`.
  mutating func row(_ label: String, list: [String], key: String) {
    row(label, list.joined(separator: ", "), fields: [key: list])
  }

  /// Adds a list as a row for each element, and as the JSON field `key`.
  mutating func row(_ label: String, each list: [String], key: String) {
    for element in list { row(label, element) }
    fields[key] = list
  }

  /// Adds a section indented below, and as the JSON field `key`.
  mutating func part(_ part: Section, key: String) {
    linesBelow += part.linesAsPart
    fields[key] = part
  }

  /// Adds sections indented below, and as an array in the JSON field `key`.
  mutating func parts(_ parts: [Section], key: String) {
    linesBelow += parts.flatMap(\.linesAsPart)
    fields[key] = parts
  }

  private var linesAsPart: [String] { [""] + lines.map { $0.isEmpty ? "" : "  " + $0 } }
}
