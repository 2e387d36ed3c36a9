import Tessera

extension Option {
  static let load: Option = Option(
    name: "--load", value: "WHAT", isRepeatable: true,
    help:
      "A plugin library, a CAP file, a product file, or a sample: payment, payment-contactless, transit, transit-desfire or badge. FILE,aid=HEX,params=HEX,module=NAME,library=FILE chooses the instance. Repeatable."
  )
  static let set: Option = Option(
    name: "--set", value: "NAME=VALUE", isRepeatable: true,
    help: "A value for one of a product's variables. Repeatable.")
  static let profile: Option = Option(
    name: "--profile", value: "NAME",
    help:
      "The chip: standard, t0 (a contact bank card), strict (a small one), a real one such as jcop4-j3r180 (tessera profile lists them), a JSON file, or a JCAlgTest result."
  )
  static let timing: Option = Option(
    name: "--timing", help: "Estimate each command's time on the chip of --profile. A native plugin gets no estimate.")
  static let atr: Option = Option(name: "--atr", value: "HEX", help: "The card's ATR on the contact interface.")
  static let uid: Option = Option(
    name: "--uid", value: "HEX", help: "The card's UID. By default it follows from the seed.")
  static let chip: [Option] = [.profile, .atr, .uid]
  static let card: Option = Option(
    name: "--card", value: "FILE", help: "A card image, to which changes are saved. --load adds only what it lacks.")
  static let contactless: Option = Option(
    name: "--contactless", help: "Use the contactless interface. The default is contact.")
  static let seed: Option = Option(
    name: "--seed", value: "N", help: "Seed all randomness, so that a run can be repeated.")
  static let inProcess: Option = Option(
    name: "--in-process", help: "Run plugins inside this process, not in sandboxed workers.")
  static let deadline: Option = Option(
    name: "--deadline", value: "SECONDS",
    help: "How long a plugin may take over one callback. The default is 10; 0 is no limit.")
  static let memoryLimit: Option = Option(
    name: "--memory-limit", value: "MIB", help: "How much memory a worker may take. The default is 256; 0 is no limit.")
  static let noSandbox: Option = Option(
    name: "--no-sandbox", help: "Run workers without their sandbox, on a system that cannot set it up.")
  static let isolation: [Option] = [.inProcess, .deadline, .memoryLimit, .noSandbox]
  static let trace: Option = Option(
    name: "--trace", value: "FILE",
    help:
      "Write a trace to FILE, whose name ends in .txt, .jsonl, .pcapng or .html. With .apdu it is a script, PINs and all."
  )
  static let showLines: Option = Option(name: "--show-lines", help: "Put each Java source line that runs in the trace.")
  static let showSecrets: Option = Option(name: "--show-secrets", help: "Leave PINs and keys unmasked in the trace.")
  static let junit: Option = Option(
    name: "--junit", value: "FILE", help: "Also write the results to FILE, as JUnit XML.")
  static let sarif: Option = Option(
    name: "--sarif", value: "FILE",
    help: "Also write the findings to FILE.sarif, so that CI shows them beside the code.")
  static let json: Option = Option(name: "--json", help: "Report in JSON.")
}

/// The card that a command's options describe.
struct CardOptions {
  static let all: [Option] =
    [.load, .set, .card, .contactless, .seed] + Option.chip + [.timing, .trace, .showSecrets, .showLines]
    + Option.codeReports + Option.isolation

  let card: SecureElement
  let interface: CardInterface
  let trace: TraceFile?
  private let estimates: EstimateLog?

  /// An image is not changed before the card writes or draws random bytes, or ``finish()`` is called.
  ///
  /// - Parameter reportsIncidents: Whether to print failures, warnings and estimates as they happen, once the card is ready.
  init(_ arguments: Arguments, reportsIncidents: Bool = true) throws(TesseraError) {
    interface = arguments.interface
    var trace: TraceFile?
    // The trace starts last, so that a mistyped name does not cost the user an earlier one.
    card = try SecureElement(
      image: arguments.value(of: .card), loading: arguments.loads(), isolation: arguments.isolation(),
      seed: arguments.seed(), chip: arguments.chip(), isTentative: true
    ) { card throws(TesseraError) in
      trace = try arguments.trace()
      if let trace { card.add(trace) }
      card.onWarning(Output.warn(of:))
    }
    self.trace = trace
    estimates = reportsIncidents && arguments.has(.timing) ? EstimateLog() : nil
    if let estimates { card.add(estimates) }
    guard reportsIncidents else {
      // A script's report has the other warnings, each with its line.
      card.onWarning { if case .migrated = $0 { Output.warn(of: $0) } }
      return
    }
    card.listen(onCrash: report, onFailure: { Output.complain($0) })
  }

  /// Throws if the trace could not be written.
  func checkTrace() throws(TesseraError) { try trace?.check() }

  /// Ends a run, whatever came of it.
  func finishReports() throws(TesseraError) {
    try estimates?.printTotal()
    try checkTrace()
  }

  /// Ends a run that has succeeded. An image gets what the options have changed, such as the seed.
  func finish() throws(TesseraError) {
    try finishReports()
    try card.saveOpening()
  }
}

/// Tells the user at once, since `6F00` alone says nothing. A crash in an install is part of that install's error.
@Sendable private func report(_ crash: PluginCrash) {
  Output.complain(crash.description)
  for line in crash.output { try? Output.standardError.write("  " + line.printable) }
}

extension Arguments {
  var interface: CardInterface { has(.contactless) ? .contactless : .contact }

  func loads() throws(TesseraError) -> [Loadable] {
    try Loadable.all(values(of: .load), isolation: isolation(), variables: variables())
  }

  func variables() throws(TesseraError) -> [String: String] { try [String: String](settings: values(of: .set)) }

  func chip() throws(TesseraError) -> Chip {
    var chip = try Chip(profile: value(of: .profile), atr: value(of: .atr), uid: value(of: .uid))
    (chip.coverage, chip.hazards, chip.isTimed) = (coverage, hazards, has(.timing))
    return chip
  }

  func isolation() throws(TesseraError) -> Isolation? {
    guard !has(.inProcess) else {
      guard let other = Option.isolation.dropFirst().first(where: has) else { return nil }
      throw usageError("\(other.name) is for workers, and --in-process has none")
    }
    var isolation: Isolation = Isolation(isSandboxed: !has(.noSandbox))
    if let seconds = try limit(.deadline) { isolation.deadline = seconds == 0 ? nil : .seconds(seconds) }
    if let mebibytes = try limit(.memoryLimit) {
      isolation.memoryLimit = mebibytes == 0 ? nil : Int(mebibytes * 0x10_0000)
    }
    return isolation
  }

  private func limit(_ option: Option) throws(TesseraError) -> Double? {
    try value(of: option, expected: "a number from 0 to 1000000") { text in
      Double(text).flatMap { (0...1_000_000).contains($0) ? $0 : nil }
    }
  }

  func trace() throws(TesseraError) -> TraceFile? {
    try value(of: .trace).map { path throws(TesseraError) in
      try TraceFile(path: path, showingSecrets: has(.showSecrets), showingLines: has(.showLines), warn: Output.warn(_:))
    }
  }

  func junitPath() throws(TesseraError) -> String? { try path(of: .junit, endingIn: ".xml") }

  /// A file to write. Forgetting the option's value would otherwise overwrite the input that comes next.
  func path(of option: Option, endingIn suffix: String) throws(TesseraError) -> String? {
    try value(of: option, expected: "a name that ends in \(suffix)") { $0.lowercased().hasSuffix(suffix) ? $0 : nil }
  }

  func seed() throws(TesseraError) -> UInt64? {
    try value(of: .seed, expected: "a whole number from 0 to \(UInt64.max)") { UInt64(typed: $0) }
  }
}
