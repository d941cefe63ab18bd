// swift-tools-version: 6.0
import PackageDescription

// Each target lists exactly the modules that its files import; `make lint` compares the two.
// docs/architecture.md says what each module is for.

let systemLibraries: [Target] = [
  .systemLibrary(name: "COpenSSL", pkgConfig: "openssl", providers: [.apt(["libssl-dev"]), .brew(["openssl@3"])]),
  .systemLibrary(name: "CIDN2", pkgConfig: "libidn2", providers: [.apt(["libidn2-dev"]), .brew(["libidn2"])]),
  .systemLibrary(name: "CPSL", pkgConfig: "libpsl", providers: [.apt(["libpsl-dev"]), .brew(["libpsl"])]),
  .systemLibrary(name: "CZip", pkgConfig: "libzip", providers: [.apt(["libzip-dev"]), .brew(["libzip"])]),
  .systemLibrary(name: "CExpat", providers: [.apt(["libexpat1-dev"])]),
  .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
  .systemLibrary(
    name: "CMicroHTTPD", pkgConfig: "libmicrohttpd", providers: [.apt(["libmicrohttpd-dev"]), .brew(["libmicrohttpd"])]),
  .systemLibrary(name: "CPostgres", pkgConfig: "libpq", providers: [.apt(["libpq-dev"]), .brew(["libpq"])]),
  .systemLibrary(name: "CResolv"),
  .systemLibrary(name: "CCurl", providers: [.apt(["libcurl4-openssl-dev"])]),
]

/// From the lowest layer to the highest.
let shipped: [Target] = [
  .target(name: "PinwatchCore"),
  .target(name: "PinwatchClient", dependencies: ["PinwatchCore"], resources: [.copy("PrivacyInfo.xcprivacy")]),
  .target(name: "PinwatchSupport", dependencies: []),
  .target(name: "PinwatchFormats", dependencies: ["CExpat", "CZip", "PinwatchCore", "PinwatchSupport"]),
  .target(
    name: "PinwatchModel", dependencies: ["CIDN2", "CPSL", "PinwatchCore", "PinwatchFormats", "PinwatchSupport"]),
  .target(name: "PinwatchPKI", dependencies: ["COpenSSL", "PinwatchCore", "PinwatchSupport"]),
  .target(
    name: "PinwatchCT",
    dependencies: ["PinwatchCore", "PinwatchFormats", "PinwatchModel", "PinwatchPKI", "PinwatchSupport"]),
  .target(
    name: "PinwatchConfig", dependencies: ["PinwatchCore", "PinwatchFormats", "PinwatchModel", "PinwatchSupport"]),
  .target(
    name: "PinwatchEvidence",
    dependencies: ["PinwatchCT", "PinwatchFormats", "PinwatchModel", "PinwatchPKI", "PinwatchSupport"]),
  .target(
    name: "PinwatchNet",
    dependencies: [
      "CCurl", "COpenSSL", "CResolv", "PinwatchCT", "PinwatchCore", "PinwatchEvidence", "PinwatchFormats",
      "PinwatchModel",
      "PinwatchPKI", "PinwatchSupport",
    ]),
  .target(
    name: "PinwatchRules",
    dependencies: [
      "PinwatchCT", "PinwatchConfig", "PinwatchCore", "PinwatchEvidence", "PinwatchFormats", "PinwatchModel",
      "PinwatchPKI",
      "PinwatchSupport",
    ]),
  .target(
    name: "PinwatchKit",
    dependencies: [
      "PinwatchCT", "PinwatchConfig", "PinwatchCore", "PinwatchEvidence", "PinwatchFormats", "PinwatchModel",
      "PinwatchNet", "PinwatchPKI", "PinwatchRules", "PinwatchSupport",
    ]),
  .target(
    name: "PinwatchReports", dependencies: ["PinwatchCore", "PinwatchFormats", "PinwatchModel", "PinwatchSupport"]),
  .target(
    name: "PinwatchAudit",
    dependencies: [
      "PinwatchConfig", "PinwatchCore", "PinwatchEvidence", "PinwatchFormats", "PinwatchKit", "PinwatchModel",
      "PinwatchNet", "PinwatchPKI",
      "PinwatchRules", "PinwatchSupport",
    ]),
  .target(name: "PinwatchStore", dependencies: ["CSQLite", "PinwatchCore", "PinwatchSupport"]),
  .target(
    name: "PinwatchAttest",
    dependencies: ["COpenSSL", "PinwatchCore", "PinwatchPKI", "PinwatchStore", "PinwatchSupport"]),
  .target(
    name: "PinwatchAttestCheck",
    dependencies: [
      "PinwatchAttest", "PinwatchCore", "PinwatchFormats", "PinwatchKit", "PinwatchModel", "PinwatchNet", "PinwatchPKI",
      "PinwatchRules", "PinwatchSupport",
    ]),
  .target(
    name: "PinwatchMonitor",
    dependencies: [
      "PinwatchCT", "PinwatchCore", "PinwatchFormats", "PinwatchKit", "PinwatchModel", "PinwatchNet", "PinwatchPKI",
      "PinwatchReports", "PinwatchRules", "PinwatchStore", "PinwatchSupport",
    ]),
  .executableTarget(
    name: "PinwatchCLI",
    dependencies: [
      "PinwatchAttest", "PinwatchAttestCheck", "PinwatchAudit", "PinwatchCT", "PinwatchConfig", "PinwatchCore",
      "PinwatchFormats",
      "PinwatchKit", "PinwatchModel", "PinwatchMonitor", "PinwatchNet", "PinwatchPKI", "PinwatchReports",
      "PinwatchRules", "PinwatchSupport",
    ]),
  .target(name: "PinwatchHTTP", dependencies: ["CMicroHTTPD", "PinwatchSupport"]),
  .target(
    name: "PinwatchServerStore", dependencies: ["CPostgres", "PinwatchAttest", "PinwatchStore", "PinwatchSupport"]),
  .target(
    name: "PinwatchService",
    dependencies: [
      "PinwatchAttest", "PinwatchCore", "PinwatchFormats", "PinwatchHTTP", "PinwatchKit", "PinwatchModel",
      "PinwatchNet",
      "PinwatchPKI", "PinwatchServerStore", "PinwatchSupport",
    ]),
  .executableTarget(name: "PinwatchServer", dependencies: ["PinwatchKit", "PinwatchService", "PinwatchSupport"]),
]

let plugin: Target = .plugin(
  name: "PinwatchPlugin",
  capability: .command(
    intent: .custom(verb: "pinwatch", description: "Check that the app will connect to its servers"),
    permissions: [.allowNetworkConnections(scope: .all(), reason: "pinwatch connects to the servers that it checks")]),
  dependencies: ["PinwatchCLI"])

let development: [Target] = [
  .target(
    name: "PinwatchLab",
    dependencies: ["COpenSSL", "PinwatchCore", "PinwatchFormats", "PinwatchModel", "PinwatchPKI", "PinwatchSupport"],
    path: "Development/PinwatchLab"),
  .target(
    name: "PinwatchSimulation",
    dependencies: [
      "PinwatchAttest", "PinwatchClient", "PinwatchCore", "PinwatchLab", "PinwatchPKI", "PinwatchSupport",
    ],
    path: "Development/PinwatchSimulation"),
  .executableTarget(
    name: "PinwatchDemo",
    dependencies: ["PinwatchClient", "PinwatchFormats", "PinwatchLab", "PinwatchSimulation", "PinwatchSupport"],
    path: "Development/PinwatchDemo"),
  .executableTarget(
    name: "PinwatchBench",
    dependencies: ["COpenSSL", "PinwatchAttest", "PinwatchFormats", "PinwatchLab", "PinwatchPKI", "PinwatchSupport"],
    path: "Development/PinwatchBench"),
  .target(
    name: "PinwatchFuzz",
    dependencies: [
      "PinwatchAttest", "PinwatchAudit", "PinwatchCT", "PinwatchConfig", "PinwatchCore", "PinwatchEvidence",
      "PinwatchFormats",
      "PinwatchKit", "PinwatchLab", "PinwatchModel", "PinwatchNet", "PinwatchPKI", "PinwatchRules", "PinwatchService",
      "PinwatchSupport",
    ], path: "Development/PinwatchFuzz"),
]

let tests: [Target] = [
  .testTarget(name: "PinwatchCoreTests", dependencies: ["PinwatchCore"]),
  .testTarget(
    name: "PinwatchClientTests",
    dependencies: [
      "PinwatchClient", "PinwatchCore", "PinwatchLab", "PinwatchPKI", "PinwatchSimulation", "PinwatchSupport",
    ]),
  .testTarget(
    name: "PinwatchServerTests",
    dependencies: [
      "PinwatchAttest", "PinwatchClient", "PinwatchCore", "PinwatchFormats", "PinwatchHTTP", "PinwatchLab",
      "PinwatchPKI", "PinwatchServerStore", "PinwatchService", "PinwatchSimulation", "PinwatchSupport",
    ]),
  .testTarget(
    name: "PinwatchUnitTests",
    dependencies: [
      "CSQLite", "PinwatchAttest", "PinwatchAudit", "PinwatchCT", "PinwatchConfig", "PinwatchCore", "PinwatchEvidence",
      "PinwatchFormats", "PinwatchLab", "PinwatchModel", "PinwatchMonitor", "PinwatchNet", "PinwatchPKI",
      "PinwatchRules", "PinwatchStore", "PinwatchSupport",
    ]),
  .testTarget(
    name: "PinwatchEndToEndTests",
    dependencies: [
      "PinwatchAttest", "PinwatchCT", "PinwatchClient", "PinwatchConfig", "PinwatchCore", "PinwatchEvidence",
      "PinwatchFormats", "PinwatchFuzz", "PinwatchKit", "PinwatchLab", "PinwatchModel", "PinwatchNet", "PinwatchPKI",
      "PinwatchRules", "PinwatchSimulation", "PinwatchSupport",
    ]),
]

// Without this, a file can use the members of a module that only its neighbour imports.
for target in shipped + development + tests {
  target.swiftSettings = [.enableUpcomingFeature("MemberImportVisibility")]
}

let package = Package(
  name: "pinwatch",
  platforms: [.macOS(.v15), .iOS(.v17)],
  products: [
    .executable(name: "pinwatch", targets: ["PinwatchCLI"]),
    .executable(name: "pinwatch-server", targets: ["PinwatchServer"]),
    .library(name: "PinwatchKit", targets: ["PinwatchKit"]),
    .library(name: "PinwatchAttest", targets: ["PinwatchAttest"]),
    .library(name: "PinwatchClient", targets: ["PinwatchClient"]),
    .plugin(name: "PinwatchPlugin", targets: ["PinwatchPlugin"]),
  ],
  targets: systemLibraries + shipped + [plugin] + development + tests,
  swiftLanguageModes: [.v6]
)
