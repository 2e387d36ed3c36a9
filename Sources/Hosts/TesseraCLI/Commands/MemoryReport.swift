import Tessera

/// What a product takes of a blank card's memory once it is installed and personalized, in bytes.
struct MemoryReport: Report {
  let persistent: Int
  let clearOnReset: Int
  let clearOnDeselect: Int
  /// What the card has for everything, and so for its built-in applets too.
  let cardPersistent: Int
  let cardTransient: Int

  init(of product: Product, on chip: Chip) throws(TesseraError) {
    let card = try SecureElement(chip, seed: 1)
    let blank = card.read { $0 }
    try card.install(product)
    let full = card.read { $0 }
    persistent = full.persistentMemoryUsed - blank.persistentMemoryUsed
    clearOnReset = full.clearOnResetMemoryUsed - blank.clearOnResetMemoryUsed
    clearOnDeselect = full.transientMemoryUsed - blank.transientMemoryUsed - clearOnReset
    cardPersistent = chip.profile.persistentMemory
    cardTransient = chip.profile.transientMemory
  }

  var lines: [String] {
    section(
      "Memory",
      [
        ("persistent", "\(persistent) of \(cardPersistent) bytes"),
        ("transient", "\(clearOnReset + clearOnDeselect) of \(cardTransient) bytes"),
        ("cleared on reset", "\(clearOnReset)"), ("cleared on deselect", "\(clearOnDeselect)"),
      ])
  }
}
