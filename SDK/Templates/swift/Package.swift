// swift-tools-version: 6.3
import PackageDescription

let package: Package = Package(
  name: "Applet",
  products: [.library(name: "Applet", type: .dynamic, targets: ["Applet"])],
  targets: [
    .target(name: "Applet", dependencies: ["AppletKit"], packageAccess: false),

    // A copy of Tessera's SDK. To test in Swift with TesseraTesting, depend on the Tessera package instead.
    .target(name: "AppletKit", dependencies: ["CTesseraABI", "TesseraISO7816"], path: "sdk/AppletKit"),
    .target(name: "CTesseraABI", path: "sdk/CTesseraABI", publicHeadersPath: "."),
    .target(name: "TesseraISO7816", path: "sdk/TesseraISO7816"),
  ]
)
