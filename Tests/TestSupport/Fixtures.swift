import Foundation
import Tessera
import Testing

package enum Fixtures {
  /// Builds a plugin from Tests/Fixtures with one `cc` command, as a third party does.
  package static func compile(_ name: String, to path: String, flags: [String] = [], headers: String = "SDK/C") throws
    -> String
  {
    let source = "\(Paths.repository)/Tests/Fixtures/\(name).c"
    try require(["cc", "-shared", "-fPIC", "-I", Paths.repository + "/" + headers, source, "-o", path] + flags)
    return path
  }

  /// The same, for a build that many tests use as it is.
  package static func shared(_ name: String, flags: [String] = []) throws -> String {
    let inputs =
      try contents(below: Paths.repository + "/SDK/C") + [contents(of: "\(Paths.repository)/Tests/Fixtures/\(name).c")]
    let file = "/\(name)-fixture.so"
    return try cachedFolder(for: inputs + flags.map { Array($0.utf8) }) {
      _ = try compile(name, to: $0 + file, flags: flags)
    } + file
  }

  private static let loadedProbe = Result { try Plugin(path: shared("probe")) }

  package static var probe: Plugin {
    get throws { try loadedProbe.get() }
  }

  private static let builtInterference = Result { try shared("interfere") }

  /// The path of `interfere.c`'s library, for LD_PRELOAD.
  package static var interference: String {
    get throws { try builtInterference.get() }
  }

  package static func module(_ name: String) throws -> Module { try #require(probe.modules.first { $0.name == name }) }
}

extension SecureElement {
  /// A card with these modules of the probe plugin, each at its default AID.
  package static func probing(
    _ names: String..., seed: UInt64 = 7, profile change: (inout CardProfile) -> Void = { _ in }
  )
    throws -> SecureElement
  {
    var profile = CardProfile.standard
    change(&profile)
    let card = try SecureElement(profile: profile, seed: seed)
    for name in names { try card.install(Fixtures.module(name)) }
    return card
  }

  package static func holding(_ samples: Product.Sample..., seed: UInt64 = 7) throws -> SecureElement {
    let card = SecureElement(seed: seed)
    for sample in samples { try card.install(Product(sample)) }
    return card
  }

  /// Installs a module of the probe plugin with settings that only products and security domains can give.
  package func installProbe(_ name: String, _ configure: (inout Installation) -> Void) throws {
    var installation = Installation(module: try Fixtures.module(name))
    configure(&installation)
    try manage { rights throws(TesseraError) in try rights.install(installation) }
  }

  package func setLocked(_ isLocked: Bool, _ aid: AID) throws {
    try manage { rights throws(TesseraError) in
      let index = try rights.index(of: aid)
      rights.setLifeCycle(rights.registry[index].lifeCycle.locked(isLocked), of: index)
    }
  }

  /// An instance's records as the runtime holds them, in hex.
  package func records(of aid: AID) -> [String: String] {
    read { card in
      let records = card.registry.index(of: aid).map { card.memories[$0].records.all } ?? []
      return Dictionary(uniqueKeysWithValues: records.map { (String(decoding: $0.key, as: UTF8.self), $0.value.hex) })
    }
  }
}
