import FoundationEssentials
import Glibc

/// `make bench`. With keys as arguments, it measures only those, and leaves bench.json alone.
///
/// A time that misses its target is only marked. The count of allocations is exact, so that one fails the run.
@main
enum Bench {
  static func main() async throws {
    let (figures, keys) = (
      commandFigures() + cardFigures() + javaCardFigures() + javaHostFigures() + pythonFigures(),
      CommandLine.arguments.dropFirst()
    )
    if let unknown = keys.first(where: { key in !figures.contains { $0.key == key } }) {
      print("there is no figure \(unknown); there are \(figures.map(\.key).joined(separator: " "))")
      exit(2)
    }
    var results: [String: Double] = [:]
    for figure in figures where keys.isEmpty || keys.contains(figure.key) {
      let (value, detail) = try await figure.measure()
      results[figure.key] = value
      let target = figure.target.map { "\(rounded($0))\(value <= $0 ? "" : ", missed")" } ?? ""
      print("| `\(figure.key)` | \(rounded(value)) | \(target) | \(detail) |")
    }
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys]
    if keys.isEmpty { try encoder.encode(results).write(to: URL(filePath: ".build/bench.json")) }
    if results["echo_allocations", default: 0] > 0 { exit(1) }
  }
}
