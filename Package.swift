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

/// One of the host's modules. `.ci/check-imports` makes sure that `imports` is exactly what its files import, and the
/// setting that a file imports every module whose members it uses.
func layer(_ name: String, imports: [Target.Dependency], resources: [Resource]? = nil, settings: [SwiftSetting] = [])
  -> Target
{
  .target(
    name: name, dependencies: imports, resources: resources,
    swiftSettings: settings + [.enableUpcomingFeature("MemberImportVisibility")])
}

/// One of Apple's modules. It links the phone, but must not import it; `TesseraLinks` says why.
func framework(_ name: String, imports: [Target.Dependency]) -> Target {
  layer(name, imports: imports + ["TesseraPhone"], settings: [runsOnCallersActor])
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

    // The host. Each layer imports only those above it.
    .systemLibrary(name: "CTesseraOpenSSL", providers: [.apt(["libssl-dev"])]),
    .target(name: "CTesseraLoader", dependencies: ["CTesseraABI"], linkerSettings: [.linkedLibrary("ffi")]),
    .target(name: "CTesseraProcess"),
    .systemLibrary(name: "CTesseraSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(name: "CTesseraZlib", providers: [.apt(["zlib1g-dev"])]),
    layer("TesseraSupport", imports: ["TesseraISO7816"]),
    layer("TesseraCrypto", imports: ["CTesseraOpenSSL", "TesseraISO7816", "TesseraSupport"]),
    layer(
      "TesseraRuntime", imports: ["TesseraCrypto", "TesseraISO7816", "TesseraSupport"],
      settings: [.enableExperimentalFeature("Lifetimes")]),
    layer(
      "TesseraJavaCard",
      imports: ["CTesseraZlib", "TesseraCrypto", "TesseraISO7816", "TesseraRuntime", "TesseraSupport"],
      resources: [.embedInCode("API/tokens.txt")]),
    layer(
      "TesseraConverter",
      imports: ["CTesseraZlib", "TesseraISO7816", "TesseraJavaCard", "TesseraRuntime", "TesseraSupport"],
      resources: [.embedInCode("Packages/constants.txt")]),
    layer(
      "TesseraPlugins",
      imports: [
        "CTesseraABI", "CTesseraLoader", "CTesseraOpenSSL", "TesseraCrypto", "TesseraISO7816", "TesseraJavaCard",
        "TesseraRuntime", "TesseraSupport",
      ]),
    layer("TesseraGlobalPlatform", imports: ["TesseraCrypto", "TesseraISO7816", "TesseraJavaCard", "TesseraRuntime"]),
    layer(
      "TesseraStorage",
      imports: ["CTesseraSQLite", "TesseraCrypto", "TesseraISO7816", "TesseraRuntime", "TesseraSupport"]),
    layer(
      "TesseraProducts",
      imports: [
        "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraJavaCard", "TesseraPlugins",
        "TesseraRuntime", "TesseraStorage", "TesseraSupport",
      ],
      resources: ["payment", "payment-contactless", "transit", "transit-desfire", "badge"].map {
        .embedInCode("Samples/\($0).json")
      }),
    layer(
      "TesseraTerminals",
      imports: ["TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraRuntime", "TesseraSupport"],
      resources: [.embedInCode("Badge/issuer.pem")]),
    layer(
      "TesseraTrace", imports: ["TesseraISO7816", "TesseraRuntime", "TesseraSupport"],
      resources: ["html", "css", "js"].map { .embedInCode("Page/page.\($0)") }),
    layer(
      "TesseraScripts",
      imports: [
        "TesseraISO7816", "TesseraPlugins", "TesseraProducts", "TesseraRuntime", "TesseraSupport", "TesseraTerminals",
        "TesseraTrace",
      ]),
    layer(
      "TesseraChecks",
      imports: [
        "TesseraCrypto", "TesseraISO7816", "TesseraPlugins", "TesseraProducts", "TesseraRuntime", "TesseraScripts",
        "TesseraSupport", "TesseraTerminals", "TesseraTrace",
      ]),
    layer(
      "TesseraTemplates",
      imports: [
        "TesseraISO7816", "TesseraPlugins", "TesseraProducts", "TesseraRuntime", "TesseraStorage", "TesseraSupport",
      ]),
    layer(
      "TesseraPCSC",
      imports: [
        "CTesseraProcess", "TesseraISO7816", "TesseraPlugins", "TesseraProducts", "TesseraRuntime", "TesseraScripts",
        "TesseraSupport", "TesseraTerminals",
      ]),
    layer("TesseraScenes", imports: []),
    layer("TesseraLinks", imports: ["TesseraISO7816", "TesseraScenes"]),
    layer(
      "TesseraPhone",
      imports: [
        "TesseraCrypto", "TesseraGlobalPlatform", "TesseraISO7816", "TesseraLinks", "TesseraPCSC", "TesseraPlugins",
        "TesseraProducts",
        "TesseraRuntime", "TesseraScenes", "TesseraSupport", "TesseraTerminals",
      ]),
    framework("SecureElementCredential", imports: ["TesseraISO7816", "TesseraLinks", "TesseraScenes"]),
    // The part of CoreNFC that needs no more than FoundationEssentials, so that the command starts quickly.
    framework("TesseraCardSession", imports: ["TesseraISO7816", "TesseraLinks", "TesseraScenes"]),
    framework("CoreNFC", imports: ["TesseraCardSession", "TesseraISO7816", "TesseraLinks"]),
    layer(
      "Tessera",
      imports: [
        "TesseraChecks", "TesseraISO7816", "TesseraPhone", "TesseraPlugins", "TesseraProducts", "TesseraRuntime",
        "TesseraScripts", "TesseraStorage", "TesseraTerminals", "TesseraTrace",
      ]),
    .target(name: "CTesseraHost", path: "SDK/Host", publicHeadersPath: "."),
    layer("TesseraHost", imports: ["CTesseraHost", "Tessera", "TesseraSupport"]),
    layer("TesseraTesting", imports: ["Tessera", "TesseraCrypto", "TesseraSupport"]),
    .executableTarget(
      name: "TesseraCLI",
      dependencies: [
        "SecureElementCredential", "Tessera", "TesseraCardSession", "TesseraConverter", "TesseraJavaCard",
        "TesseraPCSC",
        "TesseraSupport",
        "TesseraTemplates",
      ],
      swiftSettings: [runsOnCallersActor]),

    .executableTarget(
      name: "TesseraWorker", dependencies: ["CTesseraABI", "CTesseraLoader"],
      // A plugin that is built for coverage calls the worker back.
      linkerSettings: [.linkedLibrary("seccomp"), .unsafeFlags(["-Xlinker", "--export-dynamic"])]),

    // pcscd loads this one.
    .target(name: "TesseraReaderDriver"),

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
      imports: ["SecureElementCredential", "Tessera", "TesseraCrypto", "TesseraJavaCard", "TesseraTesting"]),
    tests("TesseraConverterTests", imports: ["Tessera", "TesseraJavaCard", "TesseraTesting"]),
    tests("TesseraCryptoTests", imports: ["TesseraCrypto", "TesseraISO7816"]),
    tests("TesseraGlobalPlatformTests", imports: ["Tessera", "TesseraCrypto", "TesseraGlobalPlatform"]),
    tests("TesseraISO7816Tests", imports: ["Tessera"]),
    tests("TesseraPCSCTests", imports: ["Tessera", "TesseraPCSC"]),
    tests("TesseraPhoneTests", imports: ["CoreNFC", "SecureElementCredential", "Tessera"]),
    tests("TesseraPluginsTests", imports: ["CTesseraABI", "Tessera", "TesseraPlugins", "TesseraSupport"]),
    tests("TesseraProductsTests", imports: ["Tessera"]),
    tests("TesseraRuntimeTests", imports: ["Tessera"]),
    tests("TesseraScriptsTests", imports: ["Tessera", "TesseraSupport", "TesseraTesting"]),
    tests("TesseraStorageTests", imports: ["SecureElementCredential", "Tessera"]),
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
        "CTesseraABI", "Tessera", "TesseraConverter", "TesseraJavaCard", "TesseraPCSC", "TesseraPlugins",
        "TesseraRuntime",
        "TesseraSupport",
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
