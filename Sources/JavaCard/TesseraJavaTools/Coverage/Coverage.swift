import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// Counts what Java Card code does on some cards: the lines and branches that run, and the writes that wear a chip.
///
/// It adds up all the cards that it is given, their forks and their tears, from any thread. They run many times slower,
/// and give the same answers. Lines need a CAP file that was converted with `--debug`.
public final class Coverage: Sendable {
  package static let fileKind: OutputFile.Kind = OutputFile.Kind("an LCOV file") {
    $0.starts(with: "TN:".utf8) || $0.starts(with: "SF:".utf8)
  }

  package static let nothingRan: String = "no Java Card code ran, and only that is counted"

  private let moves: MoveCounts = MoveCounts(followsForks: true)
  private let wear: Wear = Wear()
  private let merged: Lock<CoverageReport> = Lock(CoverageReport())

  /// It counts no card yet.
  public init() {}

  /// Counts a card from now on, and the forks that are made of it later. Call it before an install that should count.
  public func add(_ card: SecureElement) {
    card.observeCode(with: moves)
    card.observeCode(with: wear)
  }

  /// Adds the lines and branches of another process's ``lcov(sources:)``, which must have been given no folder.
  public func merge(lcov: String) throws(TesseraError) {
    try merged.withLock { merged throws(TesseraError) in
      var sum = merged
      try sum.add(tracefile: lcov)
      merged = sum
    }
  }

  /// For each source file, a line that says how much of it ran. Then a line for anything that is missing, and why.
  ///
  /// - Parameter sources: The folder in which the packages' folders start. Each path then starts with it.
  public func summary(sources: String? = nil) -> String {
    let (lines, warnings) = summaryAndWarnings(sources: sources)
    return Self.text(lines + warnings)
  }

  /// The lines, branches and methods as an LCOV tracefile, for `genhtml` or an editor.
  public func lcov(sources: String? = nil) -> String { report.tracefile(root: Self.root(sources)) }

  /// Saves ``lcov(sources:)``. It replaces only an empty file or another LCOV file, and whole or not at all.
  public func write(to path: String, sources: String? = nil) throws(TesseraError) {
    try OutputFile.save(Array(lcov(sources: sources).utf8), to: path, kind: Self.fileKind)
  }

  /// The memory that each install takes, and the most writes that each kind of command has made, by source line.
  public var usage: String { Self.text(wear.lines) }

  package func summaryAndWarnings(sources: String?) -> (lines: [String], warnings: [String]) {
    let (report, root) = (report, Self.root(sources))
    var warnings = report.packagesWithoutLines.sorted().map {
      "\($0) has no source lines, and so no coverage; compile it with -g, and convert it with --debug"
    }
    if sources != nil, let path = report.paths.first(where: { !Path.exists(root + $0) }) {
      warnings.append("there is no \(root + path); name the folder of sources in which the packages' folders start")
    }
    if report.paths.isEmpty, warnings.isEmpty { warnings.append(Self.nothingRan) }
    return (report.summary(root: root), warnings)
  }

  private var report: CoverageReport {
    moves.files.reduce(into: merged.withLock { $0 }) { $0.add($1) }
  }

  private static func root(_ sources: String?) -> String {
    sources.map { $0.isEmpty || $0.hasSuffix("/") ? $0 : $0 + "/" } ?? ""
  }

  private static func text(_ lines: [String]) -> String { lines.map { $0.printable + "\n" }.joined() }
}
