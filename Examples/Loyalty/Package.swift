// swift-tools-version: 6.3
import PackageDescription

let package: Package = Package(
  name: "Loyalty",
  products: [.library(name: "Loyalty", type: .dynamic, targets: ["Loyalty"])],
  dependencies: [.package(name: "Tessera", path: "../..")],
  targets: [
    .target(name: "Loyalty", dependencies: [.product(name: "AppletKit", package: "Tessera")]),
    .testTarget(
      name: "LoyaltyTests",
      dependencies: ["TesseraTesting", "TesseraPayment", "tessera-worker"].map {
        .product(name: $0, package: "Tessera")
      }),
  ]
)
