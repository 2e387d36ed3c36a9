import TesseraISO7816
import TesseraRuntime

/// Brings the rows that a journal names into line with a card. It runs inside a transaction.
struct ImageWriter {
  let database: Database
  let card: CardState
  let epoch: UInt64

  func write(_ changes: Set<Change>) throws(TesseraError) {
    guard !changes.contains(.everything) else {
      for table in ImageFormat.tables { try database.run("DELETE FROM \(table.name)") }
      try writeCard()
      for index in card.registry.entries.indices { try writeInstance(index) }
      return
    }
    // A change to an instance can also load a module, or count an activation.
    if changes.contains(where: { if case .record = $0 { false } else { true } }) { try writeCard() }
    for change in changes {
      switch change {
      case .record(let aid, let key) where !changes.contains(.instance(aid)): try writeRecord(key, of: aid)
      case .instance(let aid):
        try database.run("DELETE FROM instances WHERE aid = ?", [.init(aid)])
        try database.run("DELETE FROM records WHERE aid = ?", [.init(aid)])
        if let index = card.registry.index(of: aid) { try writeInstance(index) }
      case .record, .card, .everything: break
      }
    }
  }

  private func writeCard() throws(TesseraError) {
    try ImageFormat.card.put(card.row(epoch: epoch), in: database)
    try database.run("DELETE FROM modules")
    for (position, module) in card.registry.modules.enumerated() {
      guard let origin = module.origin else { continue }
      try ImageFormat.modules.put(module.row(at: position, from: origin), in: database)
    }
  }

  private func writeInstance(_ index: InstanceIndex) throws(TesseraError) {
    try ImageFormat.instances.put(SavedInstance.row(of: card.registry[index]), in: database)
    let aid: Database.Value = .init(card.registry[index].aid)
    for record in card.memories[index].records.all {
      try ImageFormat.records.put([aid, .blob(record.key), .blob(record.value)], in: database)
    }
  }

  private func writeRecord(_ key: [UInt8], of aid: AID) throws(TesseraError) {
    guard let index = card.registry.index(of: aid), let value = card.memories[index].records[key.span] else {
      return try database.run("DELETE FROM records WHERE aid = ? AND key = ?", [.init(aid), .blob(key)])
    }
    try ImageFormat.records.put([.init(aid), .blob(key), .blob(value)], in: database)
  }
}
