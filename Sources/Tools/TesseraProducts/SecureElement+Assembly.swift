import TesseraGlobalPlatform
import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraSupport

extension SecureElement {
  /// A card with the standard profile that holds only the card manager, the PPSE and the contactless registry.
  ///
  /// - Parameter seed: The seed of all its randomness, and of its UID. With none, one is drawn.
  public convenience init(seed: UInt64? = nil) {
    self.init(checked: .standard, seed: seed, uid: nil)
  }

  /// A card with its own profile or UID. The UID has 4, 7 or 10 bytes; with none, it is derived from the seed.
  public convenience init(profile: CardProfile, seed: UInt64? = nil, uid: [UInt8]? = nil) throws(TesseraError) {
    try profile.check(uid: uid)
    self.init(checked: profile, seed: seed, uid: uid)
  }

  private convenience init(checked profile: CardProfile, seed: UInt64?, uid: [UInt8]?) {
    var state = CardState.globalPlatform(profile: profile, seed: seed ?? .random(in: 0 ... .max), uid: uid)
    state.surroundings.loadFileKind = capKind
    self.init(state: state)
  }

  /// Installs and personalizes every instance of a product: all of them, or none.
  public func install(_ product: Product) throws(TesseraError) { try install([.product(product)]) }

  /// Installs what the card lacks: all of it, or none.
  ///
  /// A product gets each instance that is missing. A plugin's instances may have any AID, and one that was deleted
  /// cannot be told from one that was never wanted. So a plugin that has any instance gets no more, and the trace
  /// says which of its modules have none.
  func installWhatIsMissing(of loads: [Loadable]) throws(TesseraError) {
    let registry = read(\.registry)
    var missing: [Loadable] = []
    for load in loads {
      switch load {
      case _ where !load.isInstalled(in: registry): missing.append(load)
      case .product(var product):
        for instance in product.instances { try checkSettings(of: instance, against: registry) }
        if !product.hasFile { try checkParameters(of: product.instances[0], against: registry) }
        // If the domain has had its keys, PUT KEY may have changed them since.
        if !read({ KeyStore(of: SecurityDomain.cardManager.aid, in: $0).hasInitialKeys }) { product.domainKeys = [] }
        product.instances.removeAll { $0.isInstalled(in: registry) }
        if !product.instances.isEmpty || !product.domainKeys.isEmpty { missing.append(.product(product)) }
      case .plugin(let plugin):
        for module in plugin.modules where !registry.entries.contains(where: { $0.module.isBuild(of: module) }) {
          let words = "the card has instances of \(plugin.path), but none of its module \(module.name)"
          record(.warning(.other(words + "; a product file can add one")))
        }
      }
    }
    try install(missing)
  }

  /// An instance that the card has is not installed again, so another value for one of its variables would be lost.
  private func checkSettings(of instance: Product.Instance, against registry: Registry) throws(TesseraError) {
    let aid = instance.installation.aid
    guard instance.isInstalled(in: registry), let index = registry.index(of: aid) else { return }
    let saved = registry[index].installation.label
    for (name, fingerprint) in instance.settings.sorted(by: { $0.key < $1.key })
    where saved.firstRange(of: fingerprint) == nil {
      guard saved.isEmpty else {
        throw .invalid(
          .wrongArguments,
          "\(instance.place): the card has \(aid) already, installed with another value of the variable \(name). "
            + "Give that value, or delete the instance with its data first")
      }
      warn(
        "the variable \(name) is not used, since the card has \(aid) already. To install it with this value, delete it first"
      )
    }
  }

  private func checkParameters(of instance: Product.Instance, against registry: Registry) throws(TesseraError) {
    let wanted: Installation = instance.installation
    guard let index = registry.index(of: wanted.aid), registry[index].installation.parameters != wanted.parameters
    else { return }
    throw .invalid(
      .wrongArguments,
      "\(instance.place): the card has \(wanted.aid) already, installed with other parameters. "
        + "Give those, or delete the instance with its data first")
  }

  /// All of them, or none. An instance whose AID is in `aliases` gets the other one.
  package func install(_ loads: [Loadable], aliases: [AID: AID] = [:]) throws(TesseraError) {
    try setUp(aliases: aliases) { rights throws(TesseraError) in
      try rights.installing { () throws(TesseraError) in
        for load in loads {
          switch load {
          case .plugin(let plugin): try rights.install(plugin, aliases: aliases)
          case .product(let product):
            try rights.load(product.plugins)
            var instances: [Product.Instance] = product.instances
            for (index, aid) in product.instanceAIDs.enumerated() {
              instances[index].installation.aid = aliases[aid] ?? aid
            }
            try rights.install(instances)
          }
        }
        // They come last, since a failed install does not undo what it has done to instances that were there.
        try rights.add(loads.flatMap(\.domainKeys), to: SecurityDomain.cardManager.aid)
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
          try TesseraError.at(step.place) { try personalize(instance.installation.aid, withBlock: number, of: blocks) }
        }
      }
    }
  }
}
