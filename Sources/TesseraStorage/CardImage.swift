import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraSupport

/// The file in which a card is kept. One card uses it, under that card's lock.
package final class CardImage: CardStore, @unchecked Sendable {
  private let file: ImageFile
  /// As the user gave it.
  private let path: String
  /// It never falls, not even when a snapshot is restored.
  private var epoch: UInt64 = 0
  /// What a failed commit named. One that fails in its last sync may have reached the file all the same.
  private var doubtful: Set<Change> = []

  /// Opens an image, and writes nothing to it. Only a writer keeps other writers out.
  package init(opening path: String, isWriter: Bool) throws(TesseraError) {
    self.path = path
    do { file = try ImageFile.open(path, isWriter: isWriter) } catch { throw error.at(path) }
  }

  package init(creating path: String, of card: CardState) throws(TesseraError) {
    (self.path, epoch) = (path, card.random.epoch)
    do {
      file = try ImageFile.create(path) { database throws(TesseraError) in
        try ImageWriter(database: database, card: card, epoch: card.random.epoch).write([.everything])
      }
    } catch {
      throw error.at(path)
    }
  }

  /// The folder that holds it.
  package var folder: String? { Path.folder(of: file.resolvedPath) }

  /// The card, powered down. Its plugins' modules are absent: they have names, and no code.
  package func read(blank: BlankCard) throws(TesseraError) -> CardState {
    do {
      return try file.database.transaction { () throws(TesseraError) in
        var card: CardState = try readCard(blank: blank)
        try readInstances(into: &card)
        try readRecords(into: &card)
        return card
      }
    } catch {
      throw error.at(path)
    }
  }

  /// The first write to an image that was opened: its new epoch, where its plugins are now, and what was upgraded.
  package func begin(with card: CardState, upgraded: [AID]) throws(TesseraError) {
    do { try file.prepareToWrite() } catch { throw error.at(path) }
    try commit([.card] + upgraded.map(Change.instance), of: card)
  }

  package func commit(_ changes: [Change], of card: CardState) throws(TesseraError) {
    epoch = max(epoch, card.random.epoch)
    doubtful.formUnion(changes)
    do {
      try file.write { () throws(TesseraError) in
        try ImageWriter(database: file.database, card: card, epoch: epoch).write(doubtful)
      }
    } catch {
      throw error.at(path)
    }
    doubtful.removeAll(keepingCapacity: true)
  }

  private func readCard(blank: BlankCard) throws(TesseraError) -> CardState {
    var found: CardState?
    try ImageFormat.card.forEachRow(in: file.database) { row throws(TesseraError) in
      found = try CardState(&row, blank: blank)
    }
    guard var card = found else { throw .corrupt("it holds no card") }
    try ImageFormat.modules.forEachRow(in: file.database) { row throws(TesseraError) in
      card.registry.load(try .absent(&row))
    }
    return card
  }

  private func readInstances(into card: inout CardState) throws(TesseraError) {
    var instances: [SavedInstance] = []
    try ImageFormat.instances.forEachRow(in: file.database) { row throws(TesseraError) in
      instances.append(try SavedInstance(&row, modules: card.registry.modules))
    }
    for saved in instances.sorted(by: { $0.serial < $1.serial }) {
      card.restore(saved.installation, serial: saved.serial, lifeCycle: saved.lifeCycle, isActivated: saved.isActivated)
    }
    if let orphan = instances.first(where: { $0.installation.domain.map { card.registry.index(of: $0) == nil } == true }
    ) {
      throw .corrupt("\(orphan.installation.aid) belongs to a security domain that is not there")
    }
  }

  private func readRecords(into card: inout CardState) throws(TesseraError) {
    try ImageFormat.records.forEachRow(in: file.database) { row throws(TesseraError) in
      let (aid, key): (AID, [UInt8]) = try (row.aid(), row.bytes())
      guard let index = card.registry.index(of: aid), Records.keyLengths.contains(key.count), !key.contains(0) else {
        throw Row.wrong("record's instance or key")
      }
      card.restoreRecord(of: index, key: key, value: try row.bytes())
    }
  }
}
