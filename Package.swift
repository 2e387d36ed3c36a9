// swift-tools-version: 6.3
import PackageDescription

/// A plugin sees only what a third party's does: the SDK's public declarations.
func applet(_ name: String, path: String, sdk: Target.Dependency, exclude: [String] = [])
  -> Target
{
  .target(name: name, dependencies: [sdk], path: path, exclude: exclude, packageAccess: false)
}

let sampleFiles: [String] = ["product.json", "session.apdu"]

/// Many of Apple's types are not Sendable. With this, an app's actor can keep one and still call its async methods.
/// The command uses it to start no thread that it does not need.
let runsOnCallersActor: SwiftSetting = .enableUpcomingFeature("NonisolatedNonsendingByDefault")

/// The folders of `Sources`, one for each part of the product. docs/architecture.md has the picture.
enum Part: String {
  case base = "Base"
  case card = "Card"
  case native = "Native"
  case javaCard = "JavaCard"
  case readers = "Readers"
  case phone = "Phone"
  case tools = "Tools"
  case hosts = "Hosts"

  func path(_ module: String) -> String { "Sources/\(rawValue)/\(module)" }

  /// A Swift module. `.ci/check-imports` makes sure that `imports` is exactly what its files import, and the setting
  /// that a file imports every module whose members it uses.
  func module(
    _ name: String, imports: [Target.Dependency], resources: [Resource]? = nil, settings: [SwiftSetting] = []
  ) -> Target {
    .target(
      name: name, dependencies: imports, path: path(name), resources: resources,
      swiftSettings: settings + [.enableUpcomingFeature("MemberImportVisibility")])
  }

  /// One of Apple's modules. It links the phone, but must not import it; `TesseraLinks` says why.
  func framework(_ name: String, imports: [Target.Dependency]) -> Target {
    module(name, imports: imports + ["TesseraPhone"], settings: [runsOnCallersActor])
  }

  func cModule(_ name: String, imports: [Target.Dependency] = [], links: [String] = []) -> Target {
    .target(name: name, dependencies: imports, path: path(name), linkerSettings: links.map { .linkedLibrary($0) })
  }

  func systemLibrary(_ name: String, package: String) -> Target {
    .systemLibrary(name: name, path: path(name), providers: [.apt([package])])
  }
}

/// Every test target imports `TestSupport` too. Tests run against the release build, and optimizing them only takes time.
func tests(_ name: String, imports: [Target.Dependency]) -> Target {
  .testTarget(name: name, dependencies: imports + ["TestSupport"], swiftSettings: [.unsafeFlags(["-Onone"])])
}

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
    // It is installed as libtessera.
    .library(name: "TesseraHost", type: .dynamic, targets: ["TesseraHost"]),
    .executable(name: "tessera-worker", targets: ["TesseraWorker"]),
    .executable(name: "tessera", targets: ["TesseraCLI"]),
    // Not for users: only a product can be a shared library, and our tests load this one.
    .library(name: "_TesseraTestApplet", type: .dynamic, targets: ["TestApplet"]),
  ],
  targets: [
    // The SDK, and the plugins that are built on it.
    .target(name: "CTesseraABI", path: "SDK/C", publicHeadersPath: "."),
    .target(name: "TesseraISO7816", path: "SDK/ISO7816"),
    .target(name: "AppletKit", dependencies: ["CTesseraABI", "TesseraISO7816"], path: "SDK/Swift"),
    applet(
      "TesseraPayment", path: "Plugins/Payment", sdk: "AppletKit",
      exclude: sampleFiles + ["payment-contactless.json", "tap.apdu", "test-keys.pem"]),
    applet(
      "TesseraTransit", path: "Plugins/Transit", sdk: "CTesseraABI", exclude: sampleFiles + ["transit-desfire.json"]),
    applet(
      "TesseraBadge", path: "Plugins/Badge", sdk: "AppletKit", exclude: ["issuer.pem"] + sampleFiles),

    // The host, part by part.
    Part.base.systemLibrary("CTesseraOpenSSL", package: "libssl-dev"),
    Part.base.systemLibrary("CTesseraSQLite", package: "libsqlite3-dev"),
    Part.base.systemLibrary("CTesseraZlib", package: "zlib1g-dev"),
    Part.base.cModule("CTesseraProcess"),
    Part.base.module("TesseraSupport", imports: ["CTesseraProcess", "TesseraISO7816"]),
    Part.base.module("TesseraCrypto", imports: ["CTesseraOpenSSL", "TesseraISO7816", "TesseraSupport"]),

    Part.card.module(
      "TesseraRuntime", imports: ["TesseraCrypto", "TesseraISO7816", "TesseraSupport"],
      settings: [.enableExperimentalFeature("Lifetimes")]),
    Part.card.module(
      "TesseraGlobalPlatform", imports: ["TesseraCrypto", "TesseraISO7816", "TesseraRuntime"]),
    Part.card.module(
      "TesseraStorage",
      imports: [
        "CTesseraSQLite", "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraRuntime",
        "TesseraSupport",
      ]),

    Part.native.cModule("CTesseraLoader", imports: ["CTesseraABI"], links: ["ffi"]),
    Part.native.module(
      "TesseraPlugins",
      imports: [
        "CTesseraABI", "CTesseraLoader", "CTesseraOpenSSL", "TesseraCrypto", "TesseraISO7816", "TesseraRuntime",
        "TesseraSupport",
      ]),
    .executableTarget(
      name: "TesseraWorker", dependencies: ["CTesseraABI", "CTesseraLoader"], path: Part.native.path("TesseraWorker"),
      // A plugin that is built for coverage calls the worker back.
      linkerSettings: [.linkedLibrary("seccomp"), .unsafeFlags(["-Xlinker", "--export-dynamic"])]),

    Part.javaCard.module(
      "TesseraCAP", imports: ["CTesseraZlib", "TesseraISO7816", "TesseraSupport"],
      resources: ["core", "utilities", "services", "system", "upgrade", "absent"].map {
        .embedInCode("API/Declarations/\($0).txt")
      }),
    Part.javaCard.module("TesseraVerifier", imports: ["TesseraCAP", "TesseraISO7816", "TesseraSupport"]),
    Part.javaCard.module(
      "TesseraConverter", imports: ["TesseraCAP", "TesseraISO7816", "TesseraSupport", "TesseraVerifier"]),
    Part.javaCard.module(
      "TesseraJavaCard",
      imports: ["TesseraCAP", "TesseraISO7816", "TesseraRuntime", "TesseraSupport", "TesseraVerifier"]),
    Part.javaCard.module(
      "TesseraJavaCardAPI",
      imports: [
        "CTesseraZlib", "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraJavaCard", "TesseraRuntime",
      ]),
    Part.javaCard.module(
      "TesseraJavaTools",
      imports: ["TesseraCAP", "TesseraISO7816", "TesseraJavaCard", "TesseraRuntime", "TesseraSupport"]),

    Part.readers.module(
      "TesseraReaders",
      imports: [
        "TesseraGlobalPlatform", "TesseraISO7816", "TesseraJavaTools", "TesseraPlugins", "TesseraProducts",
        "TesseraRuntime", "TesseraSupport", "TesseraTrace",
      ]),
    Part.readers.module(
      "TesseraTerminals",
      imports: [
        "CTesseraZlib", "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraReaders", "TesseraRuntime",
        "TesseraSupport",
      ],
      resources: [.embedInCode("Badge/issuer.pem")]),
    Part.readers.module(
      "TesseraPCSC",
      imports: [
        "CTesseraProcess", "TesseraISO7816", "TesseraPlugins", "TesseraProducts", "TesseraReaders", "TesseraRuntime",
        "TesseraSupport",
      ]),
    // pcscd loads this one.
    Part.readers.cModule("TesseraReaderDriver"),

    Part.tools.module(
      "TesseraProducts",
      imports: [
        "TesseraCAP", "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraJavaCard",
        "TesseraJavaCardAPI", "TesseraJavaTools", "TesseraPlugins", "TesseraRuntime", "TesseraStorage",
        "TesseraSupport",
      ],
      resources: ["payment", "payment-contactless", "transit", "transit-desfire", "badge"].map {
        .embedInCode("Samples/\($0).json")
      }),
    Part.tools.module(
      "TesseraTrace", imports: ["TesseraISO7816", "TesseraJavaTools", "TesseraRuntime", "TesseraSupport"],
      resources: ["html", "css", "js"].map { .embedInCode("Page/page.\($0)") }),
    Part.tools.module(
      "TesseraScripts",
      imports: [
        "TesseraISO7816", "TesseraPlugins", "TesseraProducts", "TesseraReaders", "TesseraRuntime", "TesseraSupport",
        "TesseraTrace",
      ]),
    Part.tools.module(
      "TesseraChecks",
      imports: [
        "TesseraCAP", "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraJavaCard", "TesseraJavaTools",
        "TesseraPlugins", "TesseraProducts", "TesseraReaders", "TesseraRuntime", "TesseraScripts", "TesseraSupport",
        "TesseraTrace",
      ]),
    Part.tools.module(
      "TesseraTemplates",
      imports: [
        "TesseraISO7816", "TesseraPlugins", "TesseraProducts", "TesseraRuntime", "TesseraStorage", "TesseraSupport",
      ]),

    Part.phone.module("TesseraScenes", imports: []),
    Part.phone.module("TesseraLinks", imports: ["TesseraISO7816"]),
    Part.phone.module(
      "TesseraCredentials", imports: ["TesseraISO7816", "TesseraLinks", "TesseraScenes"], settings: [runsOnCallersActor]
    ),
    // The part of CoreNFC that needs no more than FoundationEssentials, so that the command starts quickly.
    Part.phone.module(
      "TesseraCardSession", imports: ["TesseraISO7816", "TesseraLinks", "TesseraScenes"], settings: [runsOnCallersActor]
    ),
    Part.phone.module(
      "TesseraPhone",
      imports: [
        "TesseraCardSession", "TesseraCredentials", "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816",
        "TesseraLinks", "TesseraPCSC", "TesseraPlugins", "TesseraProducts", "TesseraReaders", "TesseraRuntime",
        "TesseraScenes", "TesseraSupport",
      ]),
    Part.phone.framework("SecureElementCredential", imports: ["TesseraCredentials"]),
    Part.phone.framework("CoreNFC", imports: ["TesseraCardSession", "TesseraISO7816", "TesseraLinks"]),

    Part.hosts.module(
      "Tessera",
      imports: [
        "TesseraCAP", "TesseraChecks", "TesseraISO7816", "TesseraJavaTools", "TesseraPhone", "TesseraPlugins",
        "TesseraProducts", "TesseraReaders", "TesseraRuntime", "TesseraScripts", "TesseraStorage", "TesseraTerminals",
        "TesseraTrace",
      ]),
    .target(name: "CTesseraHost", path: "SDK/Host", publicHeadersPath: "."),
    Part.hosts.module(
      "TesseraHost",
      imports: ["CTesseraHost", "Tessera", "TesseraConverter", "TesseraCrypto", "TesseraRuntime", "TesseraSupport"]),
    Part.hosts.module("TesseraTesting", imports: ["Tessera", "TesseraCrypto", "TesseraSupport"]),
    .executableTarget(
      name: "TesseraCLI",
      dependencies: [
        "SecureElementCredential", "Tessera", "TesseraCardSession", "TesseraConverter", "TesseraPCSC", "TesseraRuntime",
        "TesseraSupport", "TesseraTemplates",
      ],
      path: Part.hosts.path("TesseraCLI"), swiftSettings: [runsOnCallersActor]),

    .target(
      name: "TestSupport",
      dependencies: ["CoreNFC", "SecureElementCredential", "Tessera", "TesseraCrypto", "TesseraTesting"],
      path: "Tests/TestSupport"),
    applet("TestApplet", path: "Tests/TestApplet", sdk: "AppletKit"),
    tests("AppletKitTests", imports: ["Tessera"]),
    tests("CoreNFCTests", imports: ["CoreNFC", "Tessera"]),
    tests("SampleAppletTests", imports: ["Tessera", "TesseraCrypto"]),
    tests("SecureElementCredentialTests", imports: ["SecureElementCredential", "Tessera"]),
    tests("TesseraCLITests", imports: ["Tessera"]),
    tests("TesseraChecksTests", imports: ["Tessera"]),
    tests(
      "TesseraJavaCardTests",
      imports: [
        "SecureElementCredential", "Tessera", "TesseraCAP", "TesseraCrypto", "TesseraJavaCard", "TesseraJavaCardAPI",
        "TesseraTesting",
      ]),
    tests("TesseraConverterTests", imports: ["Tessera", "TesseraTesting"]),
    tests("TesseraCryptoTests", imports: ["TesseraCrypto", "TesseraISO7816"]),
    tests("TesseraGlobalPlatformTests", imports: ["Tessera", "TesseraCrypto", "TesseraGlobalPlatform"]),
    tests("TesseraISO7816Tests", imports: ["Tessera"]),
    tests("TesseraPCSCTests", imports: ["Tessera", "TesseraPCSC", "TesseraSupport"]),
    tests("TesseraPhoneTests", imports: ["CoreNFC", "SecureElementCredential", "Tessera"]),
    tests("TesseraPluginsTests", imports: ["CTesseraABI", "Tessera", "TesseraPlugins", "TesseraSupport"]),
    tests("TesseraProductsTests", imports: ["Tessera", "TesseraSupport"]),
    tests("TesseraReadersTests", imports: ["Tessera"]),
    tests("TesseraRuntimeTests", imports: ["Tessera"]),
    tests("TesseraScriptsTests", imports: ["Tessera", "TesseraSupport", "TesseraTesting"]),
    tests("TesseraStorageTests", imports: ["SecureElementCredential", "Tessera", "TesseraGlobalPlatform"]),
    tests("TesseraTerminalsTests", imports: ["Tessera", "TesseraSupport"]),
    tests("TesseraTestingTests", imports: ["SecureElementCredential", "TesseraTesting"]),
    tests("TesseraTraceTests", imports: ["Tessera"]),
  ],
  cLanguageStandard: .c11
)

// `make fuzz` names libFuzzer's archive. The plugins call into it, so the program exports it.
if let fuzzer = Context.environment["TESSERA_FUZZER"] {
  package.targets.append(
    .executableTarget(
      name: "Fuzz",
      dependencies: [
        "CTesseraABI", "Tessera", "TesseraCAP", "TesseraConverter", "TesseraJavaCard", "TesseraPCSC", "TesseraPlugins",
        "TesseraRuntime", "TesseraSupport",
      ],
      path: "Tests/Fuzz", exclude: ["Seeds"],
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
