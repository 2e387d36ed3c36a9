import Tessera
import TesseraSupport

extension Option {
  static let coverage: Option = Option(
    name: "--coverage", value: "FILE", help: "Write the Java Card lines and branches that ran to FILE.info, as LCOV.")
  static let sources: Option = Option(
    name: "--sources", value: "FOLDER", help: "The root of the Java sources, for the paths in a report.")
  static let usage: Option = Option(
    name: "--usage", help: "Print each Java Card install's memory, and each command's writes by source line.")
  static let hazards: Option = Option(
    name: "--hazards", help: "List the Java Card code that ran and works only on a lenient chip, with its source lines."
  )
  static let codeReports: [Option] = [.coverage, .sources, .usage, .hazards]
}

/// The reports on Java Card code that a command's options ask for. They cover every card that the command makes.
struct CodeReports {
  /// Nil if they ask for none.
  let coverage: Coverage?
  private let coveragePath: String?
  private let sources: String?
  private let showsUsage: Bool
  private let hazards: HazardList?

  init(_ arguments: Arguments) throws(TesseraError) {
    sources = arguments.value(of: .sources)
    if let sources {
      guard arguments.has(.coverage) || arguments.has(.sarif) else {
        throw arguments.usageError("--sources does nothing without --coverage, or check's --sarif")
      }
      guard (try? Path.names(in: sources)) != nil else {
        throw arguments.usageError("--sources takes a folder, and \"\(sources)\" is none")
      }
    }
    showsUsage = arguments.has(.usage)
    hazards = arguments.hazards
    let suffix = arguments.value(of: .coverage)?.hasSuffix(".lcov") == true ? ".lcov" : ".info"
    coveragePath = try arguments.path(of: .coverage, endingIn: suffix)
    if let coveragePath { try OutputFile.checkReplaceable(coveragePath, kind: Coverage.fileKind) }
    coverage = coveragePath != nil || showsUsage ? Coverage() : nil
  }

  /// What is printed goes to standard error, so that the command's own output stays as it is.
  func finish() throws(TesseraError) {
    try reportCoverage()
    guard let hazards = hazards?.all else { return }
    for hazard in hazards { try Output.standardError.write("hazard: \(hazard)".printable) }
    if hazards.isEmpty {
      try Output.standardError.write("no hazard was seen; only Java Card code that runs can show one")
    }
  }

  private func reportCoverage() throws(TesseraError) {
    guard let coverage else { return }
    var lines: [String] = []
    if let coveragePath {
      try coverage.write(to: coveragePath, sources: sources)
      let summary = coverage.summaryAndWarnings(sources: sources)
      for warning in summary.warnings { Output.warn(warning) }
      lines += summary.lines
    } else if coverage.usage.isEmpty {
      Output.warn(Coverage.nothingRan)
    }
    if showsUsage { lines += coverage.usage.split(separator: "\n").map(String.init) }
    for line in lines { try Output.standardError.write(line.printable) }
  }
}
