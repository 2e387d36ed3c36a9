// swift-tools-version: 6.3
import PackageDescription

/// On iOS none of these is built, so the imports find Apple's frameworks.
func simulated(_ products: String...) -> [Target.Dependency] {
  products.map { .product(name: $0, package: "Tessera", condition: .when(platforms: [.linux])) }
}

let package: Package = Package(
  name: "Wallet",
  platforms: [.iOS("18.1")],
  products: [.library(name: "Wallet", targets: ["Wallet"])],
  dependencies: [.package(name: "Tessera", path: "../..")],
  targets: [
    .target(name: "Wallet", dependencies: simulated("SecureElementCredential", "CoreNFC")),
    .executableTarget(name: "ShowBadge", dependencies: simulated("SecureElementCredential", "TesseraBadge")),
    .testTarget(
      name: "WalletTests",
      dependencies: ["Wallet"] + simulated("Tessera", "TesseraPayment", "TesseraTransit", "tessera-worker")),
  ],
  swiftLanguageModes: [.v6]
)
