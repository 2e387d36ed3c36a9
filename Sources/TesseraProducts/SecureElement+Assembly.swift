import TesseraGlobalPlatform
import TesseraISO7816
import TesseraPlugins
import TesseraRuntime

extension SecureElement {
  /// A card with the standard profile that holds only the card manager, the PPSE and the contactless registry.
  ///
  /// - Parameter seed: The seed of all its randomness, and of its UID. With none, one is drawn.
  public convenience init(seed: UInt64? = nil) {
    self.init(checked: .standard, seed: seed, uid: nil)
  }

  /// A card with its own profile or UID. The UID has 4, 7 or 10 bytes; with none, it is derived from the seed.
  public convenience init(profile: CardProfile, seed: UInt64? = nil, uid: [UInt8]? = nil) throws(TesseraError) {
    try profile.validate(uid: uid)
    self.init(checked: profile, seed: seed, uid: uid)
  }

  private convenience init(checked profile: CardProfile, seed: UInt64?, uid: [UInt8]?) {
    self.init(state: .globalPlatform(profile: profile, seed: seed ?? .random(in: 0 ... .max), uid: uid))
  }

  /// Installs and personalizes every instance of a product: all of them, or none.
  public func install(_ product: Product) throws(TesseraError) { try install([.product(product)]) }

  /// Installs those that the card lacks: all of them, or none.
  package func installWhatIsMissing(of loads: [Loadable]) throws(TesseraError) {
    let registry = read(\.registry)
    try install(loads.filter { !$0.isInstalled(in: registry) })
  }

  /// All of them, or none. An instance whose AID is in `aliases` gets the other one.
  package func install(_ loads: [Loadable], aliases: [AID: AID] = [:]) throws(TesseraError) {
    try manage { rights throws(TesseraError) in
      try rights.installing { () throws(TesseraError) in
        for load in loads {
          switch load {
          case .plugin(let plugin): try rights.install(plugin, aliases: aliases)
          case .product(let product):
            try rights.load(product.plugins.flatMap(\.modules))
            var instances: [Product.Instance] = product.instances
            for (index, aid) in product.instanceAIDs.enumerated() {
              instances[index].installation.aid = aliases[aid] ?? aid
            }
            try rights.install(instances)
          }
        }
      }
    }
  }
}

extension RegistryRights {
  /// An error names the place in the product file.
  package func install(_ instances: [Product.Instance]) throws(TesseraError) {
    try installing { () throws(TesseraError) in
      for instance in instances {
        do throws(TesseraError) { try install(instance.installation) } catch { throw error.at(instance.place) }
        let blocks: [PersonalizationBlock] = instance.personalization.map(\.block)
        for (number, step) in instance.personalization.enumerated() {
          do throws(TesseraError) {
            try personalize(instance.installation.aid, withBlock: number, of: blocks)
          } catch {
            throw error.at(step.place)
          }
        }
      }
    }
  }
}
