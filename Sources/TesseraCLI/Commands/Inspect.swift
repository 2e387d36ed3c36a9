import FoundationEssentials
import Tessera

enum Inspect: Subcommand {
  static let name: String = "inspect"
  static let summary: String = "Describe a plugin or a product."
  static let operands: String = "WHAT"
  static let details: String =
    "WHAT is a plugin library, a product file, or payment, transit or badge. Nothing is installed."
  static let options: [Option] = [.json] + Option.isolation
  static let example: String = "tessera inspect badge"

  static func run(_ arguments: Arguments) throws -> ExitStatus {
    guard arguments.operands.count == 1, let name = arguments.operands.first else {
      throw arguments.usageError("name one plugin or product")
    }
    let report: any Report =
      switch try Loadable(name, isolation: arguments.isolation()) {
      case .plugin(let plugin): PluginReport(plugin)
      case .product(let product): ProductReport(product)
      }
    try report.print(asJSON: arguments.has(.json))
    return .done
  }
}
