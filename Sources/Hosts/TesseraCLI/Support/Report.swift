import Tessera

/// What a command reports, for people or as JSON. Except in a ``Section``, the stored properties' names are the keys.
protocol Report: Encodable {
  var lines: [String] { get }
}

extension Report {
  func print(asJSON: Bool) throws(TesseraError) {
    try Output.standard.write(
      asJSON ? String(decoding: json(isIndented: true), as: UTF8.self) : lines.joined(separator: "\n"))
  }
}
