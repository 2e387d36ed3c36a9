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
    /// A payment card with offline authentication, for contact and contactless terminals. It has the AID of ``payment``.
    public static let paymentContactless: Sample = Sample(
      name: "payment-contactless", file: PackageResources.payment_contactless_json)
    /// A DESFire card that needs no SELECT, with a new card's DES master key. It has the AID of ``transit``.
    public static let transitDESFire: Sample = Sample(
      name: "transit-desfire", file: PackageResources.transit_desfire_json)

    /// Payment, transit and badge, which fit on one card together.
    public static var allCases: [Sample] { [payment, transit, badge] }

    /// Those and their variants.
    package static var named: [Sample] { allCases + [paymentContactless, transitDESFire] }
  }
}

extension Product.Sample: CustomStringConvertible {
  /// Its name.
  public var description: String { name }
}
