// swift-tools-version: 6.3
import PackageDescription

/// A plugin sees only what a third party's does: the SDK's public declarations.
func applet(_ name: String, path: String, sdk: Target.Dependency, exclude: [String] = ["product.json", "session.apdu"])
  -> Target
{
  .target(name: name, dependencies: [sdk], path: path, exclude: exclude, packageAccess: false)
}

/// Many of Apple's types are not Sendable. With this, an app's actor can keep one and still call its async methods.
/// The command uses it to start no thread that it does not need.
let runsOnCallersActor: SwiftSetting = .enableUpcomingFeature("NonisolatedNonsendingByDefault")

let tested: [String] = [
  "AppletKit", "SampleApplet", "TesseraCLI", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraPhone",
  "TesseraPlugins", "TesseraProducts", "CoreNFC", "SecureElementCredential",
  "TesseraRuntime", "TesseraStorage", "TesseraTrace", "TesseraScripts", "TesseraChecks", "TesseraTesting",
]

let package: Package = Package(
  name: "Tessera",
  products: [
    .library(name: "Tessera", targets: ["Tessera"]),
    .library(name: "TesseraTesting", targets: ["TesseraTesting"]),
    .library(name: "SecureElementCredential", targets: ["SecureElementCredential"]),
    .library(name: "CoreNFC", targets: ["CoreNFC"]),
    .library(name: "AppletKit", targets: ["AppletKit"]),
    .library(name: "CTesseraABI", targets: ["CTesseraABI"]),
    .library(name: "TesseraPayment", type: .dynamic, targets: ["TesseraPayment"]),
    .library(name: "TesseraTransit", type: .dynamic, targets: ["TesseraTransit"]),
    .library(name: "TesseraBadge", type: .dynamic, targets: ["TesseraBadge"]),
    .library(name: "TesseraReaderDriver", type: .dynamic, targets: ["TesseraReaderDriver"]),
    .executable(name: "tessera-worker", targets: ["TesseraWorker"]),
    .executable(name: "tessera", targets: ["TesseraCLI"]),
    // Not for users: only a product can be a shared library, and our tests load this one.
    .library(name: "_TesseraTestApplet", type: .dynamic, targets: ["TestApplet"]),
  ],
  targets: [
    // The SDK, and the plugins that are built on it.
    .target(name: "CTesseraABI", path: "SDK/C", publicHeadersPath: "."),
    .target(name: "AppletKit", dependencies: ["CTesseraABI", "TesseraISO7816"], path: "SDK/Swift"),
    applet("TesseraPayment", path: "Plugins/Payment", sdk: "AppletKit"),
    applet("TesseraTransit", path: "Plugins/Transit", sdk: "CTesseraABI"),
    applet(
      "TesseraBadge", path: "Plugins/Badge", sdk: "AppletKit", exclude: ["product.json", "session.apdu", "issuer.pem"]),

    // The host. Each layer imports only those above it.
    .systemLibrary(name: "CTesseraOpenSSL", providers: [.apt(["libssl-dev"])]),
    .target(name: "CTesseraLoader", dependencies: ["CTesseraABI"], linkerSettings: [.linkedLibrary("ffi")]),
    .target(name: "TesseraISO7816"),
    .target(name: "TesseraCrypto", dependencies: ["CTesseraOpenSSL", "TesseraISO7816"]),
    .target(
      name: "TesseraRuntime", dependencies: ["TesseraCrypto"], swiftSettings: [.enableExperimentalFeature("Lifetimes")]),
    .target(name: "TesseraPlugins", dependencies: ["CTesseraABI", "CTesseraLoader", "TesseraRuntime"]),
    .target(name: "TesseraGlobalPlatform", dependencies: ["TesseraPlugins"]),
    .systemLibrary(name: "CTesseraSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .target(name: "TesseraStorage", dependencies: ["CTesseraSQLite", "TesseraPlugins"]),
    .target(
      name: "TesseraProducts", dependencies: ["TesseraGlobalPlatform", "TesseraStorage"],
      resources: ["payment", "transit", "badge"].map { .embedInCode("Samples/\($0).json") }),
    .target(
      name: "TesseraTerminals", dependencies: ["TesseraGlobalPlatform"], resources: [.embedInCode("Badge/issuer.pem")]),
    .target(
      name: "TesseraTrace", dependencies: ["TesseraRuntime"],
      resources: ["html", "css", "js"].map { .embedInCode("Page/page.\($0)") }),
    .target(name: "TesseraScripts", dependencies: ["TesseraProducts", "TesseraTerminals", "TesseraTrace"]),
    .target(name: "TesseraChecks", dependencies: ["TesseraScripts"]),
    .target(name: "TesseraScenes"),
    .target(name: "TesseraPhone", dependencies: ["TesseraProducts", "TesseraScenes", "TesseraTerminals"]),
    .target(name: "SecureElementCredential", dependencies: ["TesseraPhone"], swiftSettings: [runsOnCallersActor]),
    .target(name: "CoreNFC", dependencies: ["TesseraPhone"], swiftSettings: [runsOnCallersActor]),
    .target(name: "Tessera", dependencies: ["TesseraChecks", "TesseraPhone"]),
    .target(name: "TesseraTesting", dependencies: ["Tessera"]),
    .target(name: "CTesseraProcess"),
    .target(name: "TesseraPCSC", dependencies: ["CTesseraProcess", "TesseraScripts"]),
    .executableTarget(
      name: "TesseraCLI", dependencies: ["CoreNFC", "SecureElementCredential", "Tessera", "TesseraPCSC"],
      swiftSettings: [runsOnCallersActor]),

    .executableTarget(
      name: "TesseraWorker", dependencies: ["CTesseraABI", "CTesseraLoader"],
      linkerSettings: [.linkedLibrary("seccomp")]),

    // pcscd loads this one.
    .target(name: "TesseraReaderDriver"),

    .target(
      name: "TestSupport", dependencies: ["CoreNFC", "SecureElementCredential", "TesseraTesting"],
      path: "Tests/TestSupport"),
    applet("TestApplet", path: "Tests/TestApplet", sdk: "AppletKit", exclude: []),
  ] + tested.map { .testTarget(name: $0 + "Tests", dependencies: ["TestSupport"]) },
  cLanguageStandard: .c11
)

// `make fuzz` names libFuzzer's archive. The plugins call into it, so the program exports it.
if let fuzzer = Context.environment["TESSERA_FUZZER"] {
  package.targets.append(
    .executableTarget(
      name: "Fuzz", dependencies: ["Tessera", "TesseraPCSC"], path: "Tests/Fuzz", exclude: ["Seeds"],
      linkerSettings: [.linkedLibrary("stdc++"), .unsafeFlags(["-Xlinker", fuzzer, "-Xlinker", "--export-dynamic"])]))
}

// `make bench` sets this. Like a user's code, the program sees only what is public.
if Context.environment["TESSERA_BENCH"] != nil {
  package.targets += [
    .target(
      name: "Baselines", path: "Tests/Benchmarks/Baselines",
      linkerSettings: ["crypto", "sqlite3"].map { .linkedLibrary($0) }),
    .executableTarget(
      name: "Bench", dependencies: ["Baselines", "Tessera", "SecureElementCredential"], path: "Tests/Benchmarks/Bench",
      packageAccess: false),
  ]
}
