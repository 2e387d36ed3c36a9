import Tessera
import TesseraJavaCard
import TesseraSupport

extension Option {
  static let coverage: Option = Option(
    name: "--coverage", value: "FILE", help: "Write the Java Card lines and branches that ran to FILE.info, as LCOV.")
  static let sources: Option = Option(
    name: "--sources", value: "FOLDER", help: "The root of the Java sources, for the paths that --coverage writes.")
  static let usage: Option = Option(
    name: "--usage", help: "Print each Java Card install's memory, and each command's writes by source line.")
  static let codeReports: [Option] = [.coverage, .sources, .usage]
}

/// The reports on Java Card code that a command's options ask for. They cover every card that the command makes.
struct CodeReports {
  private static let kind: OutputFile.Kind = OutputFile.Kind("an LCOV file") {
    $0.starts(with: "TN:".utf8) || $0.starts(with: "SF:".utf8)
  }

  private let coveragePath: String?
  private let root: String
  private let showsUsage: Bool

  init(startingFor arguments: Arguments) throws(TesseraError) {
    let folder = arguments.value(of: .sources)
    if let folder {
      guard arguments.has(.coverage) else { throw arguments.usageError("--sources does nothing without --coverage") }
      guard (try? Path.names(in: folder)) != nil else {
        throw arguments.usageError("--sources takes a folder, and \"\(folder)\" is none")
      }
    }
    root = folder.map { $0.hasSuffix("/") ? $0 : $0 + "/" } ?? ""
    showsUsage = arguments.has(.usage)
    let suffix = arguments.value(of: .coverage)?.hasSuffix(".lcov") == true ? ".lcov" : ".info"
    coveragePath = try arguments.path(of: .coverage, endingIn: suffix)
    if let coveragePath { try OutputFile.checkReplaceable(coveragePath, kind: Self.kind) }
    if coveragePath != nil || showsUsage { Recorder.start() }
  }

  /// What is printed goes to standard error, so that the command's own output stays as it is.
  func finish() throws(TesseraError) {
    var lines: [String] = []
    if let coveragePath {
      let coverage = Recorder.coverage
      try OutputFile.save(Array(coverage.tracefile(root: root).utf8), to: coveragePath, kind: Self.kind)
      lines += coverage.summary(root: root)
      if !root.isEmpty, let path = coverage.paths.first(where: { !Path.exists(root + $0) }) {
        Output.warn("there is no \(root + path); --sources takes the folder in which the packages' folders start")
      }
      for name in coverage.packagesWithoutLines {
        Output.warn("\(name) has no source lines, and so no coverage; compile it with -g, and convert it with --debug")
      }
    }
    if showsUsage { lines += Recorder.usage.lines }
    for line in lines { try Output.standardError.write(line.printable) }
    if coveragePath != nil || showsUsage, Recorder.usage.isEmpty {
      Output.warn("no Java Card code ran, and --coverage and --usage report on nothing else")
    }
  }
}
