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
  /// `coverage` counts it from its first install on.
  public convenience init(
    loading names: String..., seed: UInt64? = nil, isolation: Isolation? = .fromEnvironment, coverage: Coverage? = nil
  ) throws(TesseraError) {
    try self.init(names: names, seed: seed, isolation: isolation, coverage: coverage)
  }

  convenience init(names: [String], seed: UInt64?, isolation: Isolation?, coverage: Coverage?) throws(TesseraError) {
    self.init(seed: try DrawnSeeds.next(unless: seed))
    coverage?.add(self)
    try install(names.map { name throws(TesseraError) in try Loadable(inTests: name, isolation: isolation) })
  }
}

extension Phone {
  /// A fresh phone that can provision these products: samples, or the paths of product files.
  public convenience init(loading names: String..., seed: UInt64? = nil, isolation: Isolation? = .fromEnvironment)
    throws(TesseraError)
  {
    try self.init(names: names, seed: seed, isolation: isolation)
  }

  convenience init(names: [String], seed: UInt64?, isolation: Isolation?) throws(TesseraError) {
    let products: [Product] = try names.map { name throws(TesseraError) in
      try Loadable(inTests: name, isolation: isolation).product(named: name)
    }
    self.init(products: products, card: SecureElement(seed: try DrawnSeeds.next(unless: seed)))
  }
}

extension Loadable {
  fileprivate init(inTests name: String, isolation: Isolation?) throws(TesseraError) {
    let isProductName: Bool =
      !name.contains("/") && !name.contains(".") && !Product.Sample.named.contains { $0.name == name }
    self =
      isProductName ? .plugin(try Plugin(named: name, isolation: isolation)) : try Loadable(name, isolation: isolation)
  }
}
