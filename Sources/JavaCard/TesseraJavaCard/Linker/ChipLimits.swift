import TesseraCAP
import TesseraISO7816
import TesseraRuntime

/// What a chip checks of a CAP file before it links it: its imports, its format, and the int type.
struct ChipLimits {
  /// Every chip has these packages, and the first version of GlobalPlatform's.
  private static let commonPackages: Set<String> = [
    "java.lang", "java.io", "javacard.framework", "javacard.security", "javacardx.crypto",
  ]
  private static let globalPlatform: String = "org.globalplatform"
  /// Our stand-in for a phone's own package.
  private static let phone: String = "tessera.phone"

  let code: PackageCode
  let program: Program
  let profile: CardProfile

  private var chip: String { "the card's profile has Java Card \(profile.javaCardVersion)" }

  /// Keeps the file's hazard and its shortfalls, and throws for the first thing that the chip lacks.
  func check(_ services: borrowing MachineServices) throws(TesseraError) {
    for shortfall in code.file.imports.compactMap(shortfall(importing:)) + [formatShortfall].compactMap(\.self) {
      services.note(shortfall)
      if shortfall.isRefused { throw .refusal(.wrongData, shortfall.reason) }
    }
    guard code.file.header.flags.contains(.usesInt) else { return }
    let hazard = Hazard(.int, at: firstUseOfInt, "it uses the int type, which many chips lack")
    let place: String = hazard.place
    let isPunished: Bool = services.notice(hazard)
    guard profile.hasInt else {
      let reason: String = "it uses the int type, which the card's profile lacks"
      services.applet.noteRefusal(by: "hasInt", at: hazard.place, reason)
      throw .refusal(.wrongData, "\(reason), at \(place)")
    }
    guard !isPunished else { throw .refusal(.wrongData, "\(hazard.reason), at \(place)") }
    services.applet.noteReliance(on: "hasInt", at: place, "it uses the int type")
  }

  private func shortfall(importing wanted: CAPFile.Package) -> Shortfall? {
    // A library that the user has loaded is there, whatever the chip came with.
    guard program.export(wanted.aid)?.from == nil else { return nil }
    let name: String = program.api.name(ofPackage: wanted.aid) ?? wanted.aid.bytes.hex
    func shortfall(isRefused: Bool = true, isMeasured: Bool = true, _ rest: String) -> Shortfall {
      let reason: String = "it imports \(name) \(wanted.version), \(rest)"
      return Shortfall(.package(name), isRefused: isRefused, isMeasured: isMeasured, at: nil, reason)
    }
    let minors: [JavaCardVersion: Int] = program.api.minorVersions[wanted.aid] ?? [:]
    let first: JavaCardVersion? = JavaCardVersion.allCases.first { minors[$0] ?? -1 >= wanted.version.minor }
    let origin: String =
      first.flatMap { $0 > profile.platform ? "which came with Java Card \($0.rawValue), " : nil } ?? ""
    if let stated = profile.packages[name] {
      guard let own = CardProfile.packageVersion(stated) else {
        let remedy: String = #"; for a phone's chip, add "packages": {"\#(name)": "\#(wanted.version)"} over this base"#
        return shortfall("which the chip lacks" + (name == Self.phone ? remedy : ""))
      }
      let fits: Bool = own.major == wanted.version.major && own.minor >= wanted.version.minor
      return fits ? nil : shortfall("\(origin)and the chip has version \(stated)")
    }
    if let first, first > profile.platform {
      let own: String = minors[profile.platform].map { "with version \(wanted.version.major).\($0)" } ?? "without it"
      return shortfall(
        isMeasured: !profile.unknown.contains("javaCardVersion"),
        "\(origin)and \(chip), \(own)")
    }
    let isCommon: Bool =
      Self.commonPackages.contains(name) || (name == Self.globalPlatform && wanted.version.minor == 0)
    // The linker refuses a package that Tessera lacks.
    guard !isCommon, profile.unknown.contains("packages"), program.api.packages[wanted.aid] != nil else { return nil }
    return shortfall(isRefused: false, isMeasured: false, "and nobody has measured whether the chip has that")
  }

  private var formatShortfall: Shortfall? {
    guard code.file.header.format.minor >= 3, !profile.platform.hasNewFormats else { return nil }
    return Shortfall(
      .setting("javaCardVersion"), isRefused: true, isMeasured: !profile.unknown.contains("javaCardVersion"), at: nil,
      "its format came with Java Card 3.1, and \(chip)")
  }

  /// A file may have only a field of that type, and then this is its name.
  private var firstUseOfInt: SourcePlace {
    for method in code.file.methods {
      let first: Bytecode? = code.file.code(of: method).first(where: \.usesInt)
      if let first { return code.source(in: method.address, at: first.offset) }
    }
    return SourcePlace(function: code.name)
  }
}

extension Bytecode {
  fileprivate var usesInt: Bool {
    let definition: Opcode.Definition = opcode.definition
    return (definition.takes + definition.gives).contains(.int) || (opcode == .newarray && typeCode == .intArray)
  }
}
