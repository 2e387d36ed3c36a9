import Tessera
import TesseraConverter
import TesseraSupport

enum Convert: Subcommand {
  static let name: String = "convert"
  static let summary: String = "Turn Java class files into a CAP file."
  static let operands: String = "CLASSES..."
  static let details: String = """
    CLASSES are class files, folders of them, or jars. Compile them with `javac -g`, against the jar that
    `tessera api` writes. What Java Card lacks is an error, with its line and its cure.
    """
  static let options: [Option] = [
    aid, output, applet, package, version, .target, imports, export, int, debug, resource, extended, publicPackage,
  ]
  static let example: String = "tessera convert --aid F000000001 --debug --output purse.cap build/classes"

  private static let aid: Option = Option(
    name: "--aid", value: "HEX", help: "The AID of the package, or of an extended file. Required.")
  private static let output: Option = Option(name: "--output", value: "FILE.cap", help: "The file to write. Required.")
  private static let applet: Option = Option(
    name: "--applet", value: "CLASS=AID", isRepeatable: true,
    help: "An applet and its AID. Repeatable. By default each applet gets the package's AID and 01, 02 and so on.")
  private static let package: Option = Option(
    name: "--package", value: "NAME", isRepeatable: true,
    help: "Which package, if there are several. Repeatable with --extended, which by default takes them all.")
  private static let version: Option = Option(
    name: "--package-version", value: "MAJOR.MINOR",
    help: "The version of the package, or of an extended file. The default is 1.0.")
  private static let imports: Option = Option(
    name: "--import", value: "PATH", isRepeatable: true,
    help: "A library's export file, or a folder or a jar of them. Repeatable.")
  private static let export: Option = Option(
    name: "--export", value: "FILE.exp",
    help: "Also write the export file, for packages that import this one. An earlier version's tokens are kept. "
      + "With --extended it may be a folder, which gets one for each public package.")
  private static let int: Option = Option(name: "--int", help: "Allow int instructions, which many chips lack.")
  private static let debug: Option = Option(name: "--debug", help: "Add names and source lines. No chip is sent them.")
  private static let resource: Option = Option(
    name: "--resource", value: "ID=FILE", isRepeatable: true,
    help: "A static resource, with the short by which code gets it. Repeatable. It needs a target from 3.1.")
  private static let extended: Option = Option(
    name: "--extended",
    help: "Write the extended format, for several packages or over 64 KiB of code. It needs 3.1 too.")
  private static let publicPackage: Option = Option(
    name: "--public", value: "NAME=AID[,M.N]", isRepeatable: true,
    help: "A package of an extended file that others can import, with its AID and version. Repeatable.")

  static func run(_ arguments: Arguments) throws -> ExitStatus {
    guard !arguments.operands.isEmpty else { throw arguments.usageError("name the class files, their folder or a jar") }
    guard let capPath = try arguments.path(of: output, endingIn: ".cap") else {
      throw arguments.usageError("give --output FILE.cap")
    }
    var converter = try converter(arguments)
    let exportPaths = try exportPaths(arguments, converter)
    converter.isImported = arguments.has(export)
    for (path, kind) in exportPaths.map({ ($0, OutputFile.Kind.exportFile) }) + [(capPath, .capFile)] {
      if !isExportFolder(arguments) || path == capPath || Path.exists(path) {
        try OutputFile.checkReplaceable(path, kind: kind)
      }
      try converter.follow(outputAt: path)
    }
    let converted: Converter.Output
    do {
      converted = try converter.convert(classesAt: arguments.operands, importing: arguments.values(of: imports))
    } catch let problems as Problems {
      for problem in problems.all { try Output.standardError.write("\(problem)") }
      Output.complain("nothing was written, after \(counted(problems.all.count, "error"))")
      return .badInput
    } catch let problem as Problem {
      throw TesseraError.invalid(.wrongArguments, "\(problem)")
    }
    guard converted.exports.count >= exportPaths.count else {
      throw arguments.usageError(
        "there is nothing to --export: a package with applets exports only public shareable interfaces")
    }
    var outputs: [OutputFile.Output] = [(converted.capFile, capPath, .capFile)]
    for (export, path) in zip(converted.exports, exportPaths) {
      if export.mayHaveNewTokens {
        let whose = converter.isExtended ? "\(export.packageName)'s" : "its"
        Output.warn(
          "\(whose) tokens may differ from an earlier version's; to keep them, --import that version's export file")
      }
      if isExportFolder(arguments) { try Path.makeFolders(Path.folderPrefix(of: path)) }
      outputs.append((export.contents, path, .exportFile))
    }
    if arguments.has(debug), !converted.hasLines {
      Output.warn("the classes have no source lines; compile them with javac -g")
    }
    capKind.api().lacks(for: converted.parsed).forEach(Output.warn)
    try OutputFile.save(outputs)
    try Output.standard.write("\(capPath): \(summary(of: converted))".printable)
    return .done
  }

  private static func summary(of converted: Converter.Output) -> String {
    let file = converted.parsed
    let applets = converted.applets.map { "applet \($0.name) as \($0.aid)" }
    let libraries = applets.isEmpty || file.header.isExtended ? converted.exports.map(\.packageName) : []
    let contents = applets + libraries.map { "library \($0)" }
    let imported = zip(converted.importNames, file.imports).map { "\($0) \($1.version)" }
    return (contents.isEmpty ? converted.packageNames.map { "library \($0)" } : contents).joined(separator: ", ")
      + "; \(file.codeSize) bytes of code; imports \(imported.joined(separator: ", "))"
  }

  private static func isExportFolder(_ arguments: Arguments) -> Bool {
    arguments.has(extended) && arguments.value(of: export)?.lowercased().hasSuffix(".exp") == false
  }

  /// For each package that is to be exported, in the order of `--public`.
  private static func exportPaths(_ arguments: Arguments, _ converter: Converter) throws(TesseraError) -> [String] {
    guard let path = arguments.value(of: export) else { return [] }
    guard converter.isExtended else { return [try arguments.path(of: export, endingIn: ".exp") ?? path] }
    guard !converter.publicPackages.isEmpty else {
      throw arguments.usageError("there is nothing to --export: name a package with --public")
    }
    if isExportFolder(arguments) {
      return converter.publicPackages.map { path + "/" + Converter.exportPath(of: $0.name) }
    }
    guard converter.publicPackages.count == 1 else {
      throw arguments.usageError("each public package has its own export file, so --export takes a folder")
    }
    return [path]
  }

  private static func converter(_ arguments: Arguments) throws -> Converter {
    guard let text = arguments.value(of: aid) else { throw arguments.usageError("give the package's --aid") }
    let version = try arguments.value(
      of: version, expected: "two numbers up to 255, such as 1.0", parse: version(from:))
    var converter = Converter(identity: CAPFile.Package(version: version ?? firstVersion, aid: try AID(typed: text)))
    converter.applets = try arguments.pairs(of: applet).map { ($0.name, try AID(typed: $0.value)) }
    converter.packageNames = arguments.values(of: package)
    converter.target = try arguments.target()
    converter.allowsInt = arguments.has(int)
    converter.hasDebug = arguments.has(debug)
    converter.isExtended = arguments.has(extended)
    converter.publicPackages = try arguments.pairs(of: publicPackage).map { name, value in
      let parts = value.split(separator: ",", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
      guard let version = parts.count == 2 ? Self.version(from: parts[1]) : firstVersion else {
        throw arguments.usageError("a version is two numbers up to 255, such as 1.0, not \"\(parts[1])\"")
      }
      return (name, CAPFile.Package(version: version, aid: try AID(typed: parts[0])))
    }
    for (name, path) in try arguments.pairs(of: resource) {
      let number = name.lowercased().hasPrefix("0x") ? Int(name.dropFirst(2), radix: 16) : Int(name)
      guard let number, (Int(Int16.min)...Int(UInt16.max)).contains(number) else {
        throw arguments.usageError("a resource's ID is a number of 16 bits, such as 7 or 0x8001, not \"\(name)\"")
      }
      try converter.addResource(UInt16(truncatingIfNeeded: number), at: path)
    }
    return converter
  }

  private static let firstVersion: CAPFile.Version = CAPFile.Version(major: 1, minor: 0)

  private static func version(from text: String) -> CAPFile.Version? {
    let numbers = text.split(separator: ".", omittingEmptySubsequences: false).map { UInt8($0).map(Int.init) }
    guard numbers.count == 2, let major = numbers[0], let minor = numbers[1] else { return nil }
    return CAPFile.Version(major: major, minor: minor)
  }
}

enum APICommand: Subcommand {
  static let name: String = "api"
  static let summary: String = "Write the Java Card API as a jar to compile against."
  static let operands: String = "FILE.jar"
  static let details: String = """
    The jar has the signatures and constants of every package that Tessera runs, GlobalPlatform's too, and no code.
    """
  static let options: [Option] = [.target]
  static let example: String = "tessera api --target 3.0.4 api.jar"

  static func run(_ arguments: Arguments) throws(TesseraError) -> ExitStatus {
    guard arguments.operands.count == 1, let path = arguments.operands.first, path.lowercased().hasSuffix(".jar") else {
      throw arguments.usageError("name one file that ends in .jar")
    }
    try OutputFile.save(APIJar.bytes(for: arguments.target()), to: path, kind: .apiJar)
    return .done
  }
}

extension OutputFile.Kind {
  fileprivate static let capFile: Self = Self("a CAP file", toldBy: CAPFile.fileLimit) {
    // One of ours that has been cut short still starts with our manifest.
    CAPFile.hasHeader($0)
      || (FileType(startingWith: $0) == .zipArchive && $0.prefix(128).firstRange(of: Converter.manifest) != nil)
  }
  fileprivate static let apiJar: Self = Self(
    "a jar that tessera api wrote", toldBy: 16 << 20, matches: APIJar.isRecognized)
  fileprivate static let exportFile: Self = Self("an export file") { $0.starts(with: ExportFile.signature) }
}

extension Option {
  fileprivate static let target: Option = Option(
    name: "--target", value: "VERSION",
    help:
      "The Java Card version: \(JavaCardVersion.names). The default is \(Converter.usualTarget.rawValue)."
  )
}

extension Arguments {
  /// The values of an option that takes `NAME=VALUE`.
  fileprivate func pairs(of option: Option) throws(TesseraError) -> [(name: String, value: String)] {
    try values(of: option).map { pair throws(TesseraError) in
      let parts = pair.split(separator: "=", maxSplits: 1).map(String.init)
      guard parts.count == 2 else { throw usageError("\(option.name) takes \(option.value ?? ""), not \"\(pair)\"") }
      return (parts[0], parts[1])
    }
  }

  fileprivate func target() throws(TesseraError) -> JavaCardVersion {
    try value(of: .target, expected: JavaCardVersion.names) { JavaCardVersion(typed: $0) } ?? Converter.usualTarget
  }
}
