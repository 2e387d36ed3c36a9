import TesseraISO7816
import TesseraRuntime

/// Format 1 of a card image: its tables, and how each part of a card becomes a row and comes back.
///
/// Any change here is a new format, which needs a migration and a fixture; see `docs/card-images.md`.
package enum ImageFormat {
  package static let version: UInt32 = 1
  /// "TSRA".
  static let applicationID: UInt32 = 0x5453_5241

  static let card: Table = Table(
    "card", key: "id",
    columns: [
      "id INTEGER", "atr BLOB", "channels INTEGER", "persistent_memory INTEGER", "transient_memory INTEGER",
      "commit_capacity INTEGER", "maximum_data_length INTEGER", "uses_t0 INTEGER", "strict_le INTEGER", "uid BLOB",
      "seed BLOB", "epoch INTEGER", "life_cycle INTEGER", "activation_count INTEGER",
    ])
  static let modules: Table = Table(
    "modules", key: "position",
    columns: [
      "position INTEGER", "package_aid BLOB", "aid BLOB", "name TEXT", "plugin_name TEXT", "plugin_version TEXT",
      "plugin_path TEXT",
    ])
  static let instances: Table = Table(
    "instances", key: "aid",
    columns: [
      "aid BLOB", "serial INTEGER", "package_aid BLOB", "module_aid BLOB", "data_version INTEGER",
      "life_cycle INTEGER", "activated INTEGER", "parameters BLOB", "privileges INTEGER", "default_on BLOB",
      "ppse_entry BLOB", "memory_quota INTEGER", "extensions TEXT", "domain BLOB", "label BLOB",
    ])
  static let records: Table = Table("records", key: "aid, key", columns: ["aid BLOB", "key BLOB", "value BLOB"])
  static let tables: [Table] = [card, modules, instances, records]
}

/// What a card is before anything is put on it.
package typealias BlankCard = (CardProfile, _ seed: UInt64, _ uid: [UInt8]) -> CardState

extension CardState {
  func row(epoch: UInt64) -> [Database.Value] {
    [
      .integer(1), .init(profile.atr.bytes), .init(profile.channels), .init(profile.persistentMemory),
      .init(profile.transientMemory), .init(profile.commitCapacity), .init(profile.maximumDataLength),
      .init(profile.transmissionProtocol == .t0), .init(profile.isLeStrict), .init(uid),
      .init(random.seed.bigEndianBytes), .init(epoch), .init(lifeCycle.rawValue), .init(registry.activationCount),
    ]
  }

  init(_ row: inout Row, blank: BlankCard) throws(TesseraError) {
    guard try row.integer() == 1 else { throw Row.wrong("card number") }
    var profile: CardProfile = .standard
    profile.atr = try ATR(bytes: row.bytes())
    profile.channels = try row.integer()
    profile.persistentMemory = try row.integer()
    profile.transientMemory = try row.integer()
    profile.commitCapacity = try row.integer()
    profile.maximumDataLength = try row.integer()
    profile.transmissionProtocol = try row.flag() ? .t0 : .t1
    profile.isLeStrict = try row.flag()
    let uid: [UInt8] = try row.bytes()
    try profile.validate(uid: uid)
    guard let seed = UInt64(bigEndianBytes: try row.bytes()) else { throw Row.wrong("seed") }
    self = blank(profile, seed, uid)
    random = CardRandom(seed: seed, epoch: try row.integer())
    guard random.epoch < Int64.max else { throw Row.wrong("count of openings") }
    guard let lifeCycle = CardLifeCycle(rawValue: try row.integer()) else { throw Row.wrong("life cycle") }
    self.lifeCycle = lifeCycle
    registry.activationCount = try row.integer()
  }
}

extension Module {
  func row(at position: Int, from origin: Origin) -> [Database.Value] {
    [
      .init(position), .init(packageAID), .init(aid), .text(name), .text(origin.name), .text(origin.version),
      .text(origin.storedPath),
    ]
  }

  /// A module with no code yet.
  static func absent(_ row: inout Row) throws(TesseraError) -> Module {
    let (_, packageAID, aid, name): (Int, AID, AID, String) = try (row.integer(), row.aid(), row.aid(), row.text())
    let origin: Origin = try Origin(name: row.text(), version: row.text(), path: row.path())
    return Module(name: name, aid: aid, packageAID: packageAID, origin: origin, applet: AbsentApplet())
  }
}

/// A row of `instances`.
struct SavedInstance {
  let installation: Installation
  let serial: Int
  let lifeCycle: LifeCycle
  let isActivated: Bool

  static func row(of entry: Registry.Entry) -> [Database.Value] {
    let installation: Installation = entry.installation
    return [
      .init(entry.aid), .init(entry.serial), .init(entry.module.packageAID), .init(entry.module.aid),
      .init(entry.module.dataVersion), .init(entry.lifeCycle.rawValue), .init(entry.isActivated),
      .init(installation.parameters), .init(installation.privileges.rawValue),
      .init(installation.defaultOn.flatMap { [$0.interface.rawValue, UInt8(clamping: $0.number)] }),
      .init(installation.directoryEntry?.flatMap(\.bytes)), .init(installation.memoryQuota),
      .text(installation.extensions.joined(separator: " ")), .init(installation.domain), .init(installation.label),
    ]
  }

  init(_ row: inout Row, modules: [Module]) throws(TesseraError) {
    let aid: AID = try row.aid()
    serial = try row.integer()
    guard serial < 1 << 62 else { throw Row.wrong("serial number") }
    let (packageAID, moduleAID, dataVersion): (AID, AID, UInt32) = try (row.aid(), row.aid(), row.integer())
    guard let module = modules.first(where: { $0.packageAID == packageAID && $0.aid == moduleAID }) else {
      throw TesseraError(.corruptImage, "\(aid) has a module that the image does not list")
    }
    var installation: Installation = Installation(module: module.absent(withDataVersion: dataVersion), aid: aid)
    lifeCycle = LifeCycle(rawValue: try row.integer())
    isActivated = try row.flag()
    installation.parameters = try row.bytes()
    installation.privileges = Privileges(rawValue: try row.integer())
    installation.defaultOn = try Self.channels(row.bytes())
    if let entry = try row.optional({ row throws(TesseraError) in try row.bytes() }) {
      do { installation.directoryEntry = try TLV.parse(entry) } catch { throw Row.wrong("PPSE entry") }
    }
    installation.memoryQuota = try row.optional { row throws(TesseraError) in try row.integer() }
    installation.extensions = try row.text().split(separator: " ").map(String.init)
    installation.domain = try row.optional { row throws(TesseraError) in try row.aid() }
    installation.label = try row.bytes()
    self.installation = installation
  }

  /// Each is an interface and a number.
  private static func channels(_ bytes: [UInt8]) throws(TesseraError) -> [Channel] {
    try stride(from: 0, to: bytes.count, by: 2).map { offset throws(TesseraError) in
      guard offset + 1 < bytes.count, let interface = CardInterface(rawValue: bytes[offset]),
        bytes[offset + 1] < Channel.limit
      else { throw Row.wrong("default selection") }
      return Channel(Int(bytes[offset + 1]), on: interface)
    }
  }
}
