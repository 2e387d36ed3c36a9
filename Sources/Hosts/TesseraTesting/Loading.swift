@_exported import Tessera
import TesseraSupport

extension Plugin {
  /// The plugin that the package's dynamic library product of this name has built beside the tests.
  public init(named name: String, isolation: Isolation? = .fromEnvironment) throws(TesseraError) {
    let path: String = "\(Library.homeFolder ?? ".")/lib\(name).so"
    guard Path.exists(path) else {
      let advice: String = "it must be a dynamic library product of this package, or one that the tests depend on"
      throw TesseraError(.unreadableFile, "there is no plugin \"\(name.printable)\" at \(path.printable): \(advice)")
    }
    try self.init(path: path, isolation: isolation)
  }
}

extension SecureElement {
  /// A fresh card. Each name is a sample, a plugin's product name, or the path of a plugin or a product file.
  ///
  /// With no seed, it gets one of its own. A failed expectation shows the `TESSERA_SEED` that gives it the same again.
  /// `profile` is as for `CardProfile(named:)`, and `coverage` counts the card from its first install on.
  public convenience init(
    loading names: String..., profile: String = "standard", seed: UInt64? = nil,
    isolation: Isolation? = .fromEnvironment, coverage: Coverage? = nil
  ) throws(TesseraError) {
    try self.init(names: names, profile: profile, seed: seed, isolation: isolation, coverage: coverage)
  }

  convenience init(names: [String], profile: String, seed: UInt64?, isolation: Isolation?, coverage: Coverage?)
    throws(TesseraError)
  {
    try self.init(profile: CardProfile(named: profile), seed: DrawnSeeds.next(unless: seed))
    coverage?.add(self)
    try install(names.map { name throws(TesseraError) in try Loadable(inTests: name, isolation: isolation) })
  }
}

extension Phone {
  /// A fresh phone that can provision these products: samples, or the paths of product files.
  ///
  /// `profile` is its Secure Element's, as for `CardProfile(named:)`.
  public convenience init(
    loading names: String..., profile: String = "standard", seed: UInt64? = nil,
    isolation: Isolation? = .fromEnvironment
  ) throws(TesseraError) {
    try self.init(names: names, profile: profile, seed: seed, isolation: isolation)
  }

  convenience init(names: [String], profile: String, seed: UInt64?, isolation: Isolation?) throws(TesseraError) {
    let products: [Product] = try names.map { name throws(TesseraError) in
      try Loadable(inTests: name, isolation: isolation).product(named: name)
    }
    let card = try SecureElement(profile: CardProfile(named: profile), seed: DrawnSeeds.next(unless: seed))
    self.init(products: products, card: card)
  }
}

extension Loadable {
  fileprivate init(inTests name: String, isolation: Isolation?) throws(TesseraError) {
    self =
      name.isLibraryProduct
      ? .plugin(try Plugin(named: name, isolation: isolation)) : try Loadable(name, isolation: isolation)
  }
}

extension String {
  /// Whether it is neither a path nor a sample, and so names a dynamic library product.
  var isLibraryProduct: Bool { !contains("/") && !contains(".") && !Product.Sample.named.contains { $0.name == self } }
}
