import Tessera

extension Option {
  static let load: Option = Option(
    name: "--load", value: "WHAT", isRepeatable: true,
    help: "A plugin library, a product file, or payment, transit or badge. Repeatable.")
  static let contactless: Option = Option(
    name: "--contactless", help: "Use the contactless interface. The default is contact.")
  static let seed: Option = Option(
    name: "--seed", value: "N", help: "Seed all randomness, so that a run can be repeated.")
  static let inProcess: Option = Option(name: "--in-process", help: "Run plugins inside this process.")
  static let trace: Option = Option(
    name: "--trace", value: "FILE", help: "Write a trace to FILE, whose name ends in .txt.")
  static let json: Option = Option(name: "--json", help: "Report in JSON.")
}

/// The card that a command's options describe.
struct CardOptions {
  static let all: [Option] = [.load, .contactless, .seed, .inProcess, .trace]

  let card: SecureElement
  let interface: CardInterface
  private let trace: TraceWriter?

  init(_ arguments: Arguments) throws(TesseraError) {
    interface = arguments.has(.contactless) ? .contactless : .contact
    card = SecureElement(seed: try arguments.seed())
    // Loading comes first, so that a mistyped name does not cost the user an earlier trace.
    let loads: [Loadable] = try arguments.values(of: .load).map(Loadable.init)
    trace = try arguments.value(of: .trace).map(TraceWriter.init(path:))
    if let trace { card.add(trace) }
    for load in loads { try load.install(on: card) }
  }

  /// Throws if the trace could not be written.
  func checkTrace() throws(TesseraError) { try trace?.check() }
}

extension Arguments {
  func seed() throws(TesseraError) -> UInt64? {
    guard let text = value(of: .seed) else { return nil }
    guard let seed = text.lowercased().hasPrefix("0x") ? UInt64(text.dropFirst(2), radix: 16) : UInt64(text) else {
      throw usageError("--seed takes a whole number from 0 to \(UInt64.max), not \"\(text)\"")
    }
    return seed
  }
}
