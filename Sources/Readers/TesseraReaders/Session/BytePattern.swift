import TesseraISO7816

/// Hex in which `?` stands for any digit, and `*` for any number of bytes.
package struct BytePattern: Sendable, CustomStringConvertible {
  private typealias Run = [(value: UInt8, mask: UInt8)]

  /// What stands between the stars. There is at least one.
  private let runs: [Run]

  package init(exactly bytes: [UInt8]) { runs = [bytes.map { ($0, 0xFF) }] }

  package init(_ text: some StringProtocol) throws(TesseraError) {
    runs = try text.split(separator: "*", omittingEmptySubsequences: false).map { run throws(TesseraError) in
      // Spelled with two digits that differ in every bit, the wildcards are where the two readings differ.
      let readings: [[UInt8]] = try ["1", "E"].map { (digit: Character) throws(TesseraError) in
        try [UInt8](hex: String(run.map { $0 == "?" ? digit : $0 }))
      }
      return zip(readings[0], readings[1]).map { ($0 & $1, ~($0 ^ $1)) }
    }
  }

  /// The bytes, if it has no wildcard.
  package var exactBytes: [UInt8]? { runs.count == 1 ? Self.exact(runs[0]) : nil }

  /// The status word that it ends in, if that has no wildcard.
  package var exactStatus: StatusWord? {
    (runs.last.flatMap { Self.exact($0.suffix(2)) }).flatMap { try? ResponseAPDU(bytes: $0).status }
  }

  /// Whether it could match a response, which has a status word.
  package var canMatchResponse: Bool { runs.count > 1 || runs[0].count >= 2 }

  package func matches(_ bytes: [UInt8]) -> Bool { Self.match(runs[...], bytes) }

  package func matchesStart(of bytes: [UInt8]) -> Bool { Self.match(runs[...] + [[]], bytes) }

  package var description: String {
    runs.map { run in
      run.map { value, mask in
        String(zip([value].hex, [mask].hex).map { $1 == "F" ? $0 : "?" })
      }.joined()
    }.joined(separator: "*")
  }

  private static func exact(_ run: Run) -> [UInt8]? { run.allSatisfy { $0.mask == 0xFF } ? run.map(\.value) : nil }

  private static func match(_ runs: ArraySlice<Run>, _ bytes: [UInt8]) -> Bool {
    func fits(_ run: Run, at start: Int) -> Bool {
      start + run.count <= bytes.count && run.indices.allSatisfy { bytes[start + $0] & run[$0].mask == run[$0].value }
    }
    guard let first = runs.first, let last = runs.last, fits(first, at: 0) else { return false }
    guard runs.count > 1 else { return first.count == bytes.count }
    var position: Int = first.count
    for run in runs.dropFirst().dropLast() {
      guard let start = (position...bytes.count).first(where: { fits(run, at: $0) }) else { return false }
      position = start + run.count
    }
    return bytes.count - last.count >= position && fits(last, at: bytes.count - last.count)
  }
}
