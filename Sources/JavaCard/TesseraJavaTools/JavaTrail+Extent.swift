import TesseraCAP

extension JavaTrail {
  /// In lines if every package has them, and else in methods.
  var extent: (ran: Int, all: Int, unit: String)? {
    let files = moves.files
    guard files.allSatisfy(\.code.symbols.hasLines) else {
      let ran = files.reduce(0) { $0 + Set($1.counts.map(\.method)).count }
      return (ran, files.reduce(0) { $0 + $1.code.file.methods.count }, "method")
    }
    let counts = files.reduce(into: CoverageReport()) { $0.add($1) }.lineCounts
    return (counts.count { $0 > 0 }, counts.count, "line")
  }
}
