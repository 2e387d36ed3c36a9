import FoundationEssentials
import Tessera

/// What a card image holds. It counts the records and does not show them, since they hold the keys.
struct CardReport: Report {
  struct Instance: Report {
    let aid: String
    let module: String
    /// These three are nil for a module that is built in, and the path for one of a CAP file too.
    let plugin: String?
    let pluginVersion: String?
    let pluginPath: String?
    let dataVersion: UInt32
    let lifeCycleState: String
    let isActivated: Bool
    let records: Int
    let bytes: Int

    var lines: [String] {
      section(
        "Instance \(aid)",
        [
          ("module", module),
          (
            "plugin",
            plugin.map { "\($0) \(pluginVersion ?? ""), from \(pluginPath ?? "the card itself")" } ?? "built in"
          ),
          ("data version", plugin == nil ? nil : "\(dataVersion)"), ("life cycle state", lifeCycleState),
          ("contactless", isActivated ? "activated" : "not activated"), ("records", "\(records), in \(bytes) bytes"),
        ])
    }
  }

  struct CAPFile: Report {
    let aid: String
    let name: String
    let version: String
    let applets: [String]

    var lines: [String] {
      section("CAP file \(aid)", [("name", name), ("version", version)] + applets.map { ("applet", $0) })
    }
  }

  struct Credential: Report {
    let identifier: String
    let name: String
    let instances: [String]

    var lines: [String] {
      section("Credential \(identifier)", [("name", name), ("instances", instances.joined(separator: ", "))])
    }
  }

  let path: String
  let formatVersion: UInt32
  let uid: String
  let atr: String
  /// As text, since many readers of JSON round a number of 64 bits.
  let seed: String
  let lifeCycle: String
  let memoryUsed: Int
  let memory: Int
  let instances: [Instance]
  let capFiles: [CAPFile]
  let credentials: [Credential]

  init(_ image: ImageContents, path: String) {
    let card = image.card
    formatVersion = image.format
    self.path = path
    atr = card.profile.atr.description
    (uid, seed, lifeCycle) = (card.uid.hex, "\(card.random.seed)", "\(card.lifeCycle)")
    (memoryUsed, memory) = (card.persistentMemoryUsed, card.profile.persistentMemory)
    instances = zip(card.registry.entries, card.memories).map { entry, memory in
      let origin = entry.module.origin.source == .builtIn ? nil : entry.module.origin
      return Instance(
        aid: entry.aid.description, module: entry.module.name, plugin: origin?.name, pluginVersion: origin?.version,
        pluginPath: origin?.path, dataVersion: entry.module.dataVersion, lifeCycleState: [entry.lifeCycle.rawValue].hex,
        isActivated: entry.isActivated, records: memory.records.all.count, bytes: memory.records.footprint)
    }
    capFiles = card.registry.loadFiles.all.filter(\.origin.isEmbedded).map { file in
      CAPFile(
        aid: file.aid.description, name: file.origin.name, version: file.origin.version,
        applets: file.modules.map(\.aid.description))
    }
    credentials = Phone.StoredCredential.all(on: card).map {
      Credential(identifier: $0.identifier.uuidString, name: $0.name, instances: $0.instanceAIDs.map(\.description))
    }
  }

  var lines: [String] {
    section(
      "Card \(path.printable)",
      [
        ("format", "\(formatVersion)"), ("UID", uid), ("ATR", atr), ("seed", seed), ("life cycle", lifeCycle),
        ("memory", "\(memoryUsed) of \(memory) bytes used"),
      ], parts: instances + capFiles + credentials)
  }
}
