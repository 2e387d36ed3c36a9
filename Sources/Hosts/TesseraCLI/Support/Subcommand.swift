/// One of our own four, or that of a command that we ran.
struct ExitStatus: Equatable {
  let rawValue: Int32

  static let done: ExitStatus = ExitStatus(rawValue: 0)
  static let checkFailed: ExitStatus = ExitStatus(rawValue: 1)
  static let badInput: ExitStatus = ExitStatus(rawValue: 2)
  /// A check has found nothing, but has barely run.
  static let incomplete: ExitStatus = ExitStatus(rawValue: 3)
}

/// One of the things that `tessera` does. An error that it throws is bad usage or input.
protocol Subcommand: SendableMetatype {
  static var name: String { get }
  static var summary: String { get }
  /// What follows the options, as the usage line shows it.
  static var operands: String { get }
  static var details: String { get }
  static var options: [Option] { get }
  static var example: String { get }

  static func run(_ arguments: Arguments) async throws -> ExitStatus
}

extension Subcommand {
  static var help: String {
    """
    \(summary)

    Usage: tessera \(name) [OPTION...]\(operands.isEmpty ? "" : " " + operands)

    \(details)

    \(table(options.filter { $0.refusal == nil }.map { ($0.usage, $0.help) }))

    Example:
      \(example)
    """
  }
}

/// Two columns, indented.
func table(_ rows: [(String, String)]) -> String {
  let width: Int = rows.map(\.0.count).max() ?? 0
  return rows.map { "  " + column($0, width: width) + $1 }.joined(separator: "\n")
}

/// A cell of a column of that width, with the gap before the next.
func column(_ text: String, width: Int) -> String { text + String(repeating: " ", count: width + 2 - text.count) }
