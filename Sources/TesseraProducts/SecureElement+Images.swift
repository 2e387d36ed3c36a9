import TesseraGlobalPlatform
import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraStorage

extension SecureElement {
  /// Opens a card image. The card starts powered down, and no reply leaves it before its writes are in the file.
  ///
  /// - Parameters:
  ///   - path: The image. It is this card's alone until ``closeImage()``, or until the card is released.
  ///   - plugins: Code for its instances, matched by package and module AID. A newer data version upgrades them.
  ///   - isolation: How to run the plugins that are not supplied. The shipped ones are always found; any other is
  ///     loaded from the path in the image only if this has a sandbox.
  ///   - seed: Replaces the image's seed. Each opening draws other bytes from it, whether it is replaced or not.
  public convenience init(
    image path: String, plugins: [Plugin] = [], isolation: Isolation? = .fromEnvironment, seed: UInt64? = nil
  ) throws(TesseraError) {
    try self.init(image: path, plugins: plugins, isolation: isolation, seed: seed) { error throws(TesseraError) in
      throw error
    }
  }

  /// If `missing` does not throw, the instances of a missing plugin are kept, and cannot be selected.
  package convenience init(
    image path: String, plugins: [Plugin], isolation: Isolation?, seed: UInt64?,
    missing: (TesseraError) throws(TesseraError) -> Void
  ) throws(TesseraError) {
    let image: CardImage = try CardImage(opening: path, isWriter: true)
    var saved: CardState = try image.read(blank: CardState.globalPlatform)
    saved.random = CardRandom(seed: seed ?? saved.random.seed, epoch: saved.random.epoch + 1)
    // Upgrades run on a card in memory, so one that is refused leaves the file untouched.
    let trial: SecureElement = SecureElement(state: saved)
    var search: PluginSearch = PluginSearch(supplied: plugins, isolation: isolation, image: image)
    for absent in saved.registry.modules where absent.isAbsent {
      let isUsed: Bool = saved.registry.entries.contains { $0.module.isBuild(of: absent) }
      do throws(TesseraError) {
        let module: Module = try search.code(for: absent)
        if isUsed { try trial.upgrade(to: module) } else { trial.configure { $0.registry.load(module) } }
      } catch {
        guard error.code == .missingPlugin else { throw error.at(path) }
        if isUsed { try missing(error.at(path)) }
      }
    }
    let card: CardState = trial.read { $0 }
    let upgraded: [AID] = zip(saved.registry.entries, card.registry.entries)
      .filter { $0.module.dataVersion != $1.module.dataVersion }.map(\.0.aid)
    try image.begin(with: card, upgraded: upgraded)
    self.init(state: card)
    try save { _ in image }
  }

  /// Writes the card to a new image, and keeps it there from now on. It never overwrites a file.
  public func createImage(at path: String) throws(TesseraError) {
    try save { card throws(TesseraError) in try CardImage(creating: path, of: card) }
  }
}

extension CardState {
  /// What an image holds, also while it is in use. No plugin is loaded.
  package static func peek(image path: String) throws(TesseraError) -> CardState {
    try CardImage(opening: path, isWriter: false).read(blank: globalPlatform)
  }
}
