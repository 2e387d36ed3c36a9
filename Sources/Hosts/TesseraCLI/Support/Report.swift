import Tessera

/// What a command reports, for people or as JSON. The names of the stored properties are the JSON keys.
protocol Report: Encodable {
  var lines: [String] { get }
}

extension Report {
  func print(asJSON: Bool) throws(TesseraError) {
    try Output.standard.write(
      asJSON ? String(decoding: json(isIndented: true), as: UTF8.self) : lines.joined(separator: "\n"))
  }

  /// A heading, the rows that have a value, and the parts, indented below it.
  func section(_ heading: String, _ rows: [(String, String?)], parts: [any Report] = []) -> [String] {
    let filled: [(String, String)] = rows.compactMap { name, value in
      value.flatMap { $0.isEmpty ? nil : (name, $0.printable) }
    }
    return [heading] + table(filled).split(separator: "\n").map(String.init)
      + parts.flatMap { [""] + $0.lines.map { $0.isEmpty ? "" : "  " + $0 } }
  }
}
