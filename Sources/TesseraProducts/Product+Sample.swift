extension Product {
  /// A product that comes with Tessera. All its keys are test values, and are published.
  public struct Sample: Hashable, CaseIterable, Sendable {
    /// The name that `--load` takes.
    public let name: String
    /// The `product.json` beside its plugin's source, embedded so that it needs no path at run time.
    let file: [UInt8]

    /// An EMV-style payment card.
    public static let payment: Sample = Sample(name: "payment", file: PackageResources.payment_json)
    /// A DESFire EV1-compatible transit card with a purse.
    public static let transit: Sample = Sample(name: "transit", file: PackageResources.transit_json)
    /// A PIV badge.
    public static let badge: Sample = Sample(name: "badge", file: PackageResources.badge_json)

    /// Payment, transit and badge.
    public static var allCases: [Sample] { [payment, transit, badge] }
  }
}

extension Product.Sample: CustomStringConvertible {
  /// Its name.
  public var description: String { name }
}
