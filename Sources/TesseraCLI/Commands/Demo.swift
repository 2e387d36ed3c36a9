import FoundationEssentials
import Tessera

enum Demo: Subcommand {
  static let name: String = "demo"
  static let summary: String = "Pay, ride and open a door with the three sample products, and show the trace."
  static let operands: String = ""
  static let details: String = "It exits with status 1 if any transaction fails."
  static let options: [Option] = [.seed, .inProcess, .trace, .json]
  static let example: String = "tessera demo --seed 1 --trace demo.txt"

  private struct Outcomes: Report {
    struct Outcome: Encodable {
      let name: String
      let succeeded: Bool
      let summary: String
    }

    /// A string, since many JSON readers lose the digits of a 64-bit number.
    let seed: String
    var transactions: [Outcome] = []

    var lines: [String] { transactions.map { ($0.succeeded ? "ok      " : "FAILED  ") + $0.summary.printable } }
  }

  static func run(_ arguments: Arguments) async throws -> ExitStatus {
    guard arguments.operands.isEmpty else { throw arguments.usageError("it takes no operands") }
    let products: [Product] = try Product.Sample.allCases.map(Product.init)
    let options: CardOptions = try CardOptions(arguments)
    let screen: Output? = arguments.has(.json) ? nil : .standard

    try screen?.write("== Provision a card", .bold)
    for product in products {
      try options.card.install(product)
      let (aids, files) = (product.instanceAIDs.map(\.description), product.plugins.map(\.path.printable))
      try screen?.write("  \(product.name) as \(aids.joined(separator: ", ")), from \(files.joined(separator: ", "))")
    }
    if let screen { options.card.add(TraceWriter(to: screen)) }

    // The date goes into the cryptogram and the log, so a run that is to be repeated has a fixed one.
    let date: Date = arguments.has(.seed) ? Date(timeIntervalSince1970: 1_767_225_600) : .now
    var outcomes: Outcomes = Outcomes(seed: "\(options.card.seed)")
    for scene in DemoScene.all(seed: options.card.seed, date: date) {
      try screen?.write("\n== \(scene.title)", .bold)
      do {
        outcomes.transactions.append(
          .init(name: scene.name, succeeded: true, summary: try await scene.play(options.card)))
      } catch {
        outcomes.transactions.append(.init(name: scene.name, succeeded: false, summary: "\(scene.title): \(error)"))
      }
    }

    try options.checkTrace()
    try screen?.write("\n== Results", .bold)
    try Output.standard.write(screen == nil ? outcomes.json() : outcomes.lines.joined(separator: "\n"))
    return outcomes.transactions.allSatisfy(\.succeeded) ? .done : .checkFailed
  }
}
