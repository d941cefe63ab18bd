import PinwatchConfig
import PinwatchFormats
import PinwatchLab
import PinwatchSupport

/// The readers of repositories and of built Android apps.
extension FuzzTarget {
  private static let pin: String = "C5+lpZ7tcVwmwQIMcRtPbsQtWLABXhQzejna0wHFr8M="
  private static let config: String = """
    <network-security-config><domain-config><domain includeSubdomains="true">example.com</domain>
    <pin-set><pin digest="SHA-256">\(pin)</pin></pin-set></domain-config></network-security-config>
    """

  private static let xcodeFiles: [String: String] = XcodeFixture.files(host: "example.com", pin: pin, backup: pin)

  static func compiledXML() throws -> FuzzTarget {
    FuzzTarget(
      seeds: try members(
        ["AndroidManifest.xml", "res/xml/net.xml"], ["base/manifest/AndroidManifest.xml", "base/res/xml/net.xml"])
    ) {
      (try? CompiledXML.read($0)) != nil
    }
  }

  static func resourceTable() throws -> FuzzTarget {
    FuzzTarget(seeds: try members(["resources.arsc"], ["base/resources.pb"])) { bytes in
      // The app's one resource.
      (try? ResourceTable(bytes).resolve(0x7f01_0000))?.isEmpty == false
    }
  }

  /// Each input is read in every language.
  static func code() -> FuzzTarget {
    let seeds = [
      "val H = \"a.example\"; val P = listOf(\"sha256/\(pin)\") /* a /* b */ */\nfor (p in P) CertificatePinner.Builder().add(\"*.${H}\", p)",
      "let c = [kTSKPinnedDomains: [\"example.com\": [kTSKPublicKeyHashes: [#\"\(pin)\"#, \"\\(x)\"]]]]",
      "const d = 'example'; initializeSslPinning({ [`a.${d}`]: { publicKeyHashes: ['\(pin)', ...more] } }); const r = /\"/",
    ]
    return FuzzTarget(texts: seeds) { bytes in
      let names = ["a.kt", "a.java", "a.swift", "a.m", "a.dart", "a.ts", "a.cs", "app.config.js"]
      let found = names.compactMap { try? ConfigReader(tree: MemoryTree([$0: bytes])).discover(at: $0) }
      return found.contains { $0.configs.flatMap(\.domains).contains { !$0.pins.isEmpty } }
    }
  }

  /// `PinwatchClient`'s policy. Whatever is read in full has to be written, and read again, as the same.
  static func swiftPolicy() -> FuzzTarget {
    let seed = """
      import PinwatchClient
      #if !DEBUG
      let policy = PinningPolicy(domains: [
        .pinned("example.com", includeSubdomains: true, pins: [.ca("\(pin)")], reportOnly: true),  // a
        .unpinned("cdn.example.com"), PinningPolicy.Domain.pinned("b.example", pins: [.leaf(#"\(pin)"#)]),
      ])
      #endif
      """
    func read(_ bytes: [UInt8]) -> [AppConfig] {
      CodeReader.read(bytes, language: .swift, at: Location(file: "a.swift")).configs.filter {
        $0.mechanism == .pinwatch && $0.problems.isEmpty
      }
    }
    func meaning(of config: AppConfig) -> [String] {
      config.domains.filter { $0.host != nil }.map {
        "\($0.name) \($0.includeSubdomains) \($0.isPinned) \($0.isEnforced) \($0.pins.map(\.text).uniqued())"
      }
    }
    return FuzzTarget(texts: [seed]) { bytes in
      let configs = read(bytes)
      for config in configs {
        let again = read(Array(ExportFormat.swift.text(of: config).utf8))
        try require(again.map(meaning) == [meaning(of: config)], "a policy reads back as it was written")
      }
      return !configs.isEmpty
    }
  }

  static func gradle() -> FuzzTarget {
    let seed = """
      android { defaultConfig { minSdk 24; manifestPlaceholders = [net: "@xml/net"] }
      flavorDimensions "a"
      productFlavors { free { dimension "a" }
      create("paid") { minSdk = 26 } } buildTypes { qa { initWith debug } } }
      dependencies { implementation project(":core") }
      """
    let manifest = """
      <manifest xmlns:android="http://schemas.android.com/apk/res/android">
      <application android:networkSecurityConfig="${net}"/></manifest>
      """
    return project(
      seeds: [seed], at: "app/build.gradle",
      beside: ["app/src/main/AndroidManifest.xml": manifest, "app/src/main/res/xml/net.xml": config])
  }

  static func xcodeProject() -> FuzzTarget {
    project(seeds: [XcodeFixture.project()], at: "Shop.xcodeproj/project.pbxproj", beside: xcodeFiles)
  }

  static func xcconfig() -> FuzzTarget {
    let seed = "#include? \"Release.xcconfig\"\nA = \(pin)\nPIN[config=Release] = $(inherited)$(A) // b\n"
    return project(seeds: [seed], at: "Release.xcconfig", beside: xcodeFiles)
  }

  static func gitignore() -> FuzzTarget {
    project(seeds: ["/out/\n**/*.tm[o-p]\n!Shop/*\n\\#a?\n"], at: ".gitignore", beside: xcodeFiles)
  }

  /// Reads a repository in which the input is one file.
  private static func project(seeds: [String], at path: String, beside others: [String: String]) -> FuzzTarget {
    FuzzTarget(texts: seeds) { bytes in
      var files = Dictionary(uniqueKeysWithValues: others.map { ("repo/\($0)", Array($1.utf8)) })
      files["repo/\(path)"] = bytes
      let configs = try? ConfigReader(tree: MemoryTree(files)).configs(at: "repo")
      return configs?.contains { $0.problems.isEmpty && $0.domains.contains { !$0.pins.isEmpty } } == true
    }
  }

  private static func members(_ ofAPK: [String], _ ofBundle: [String]) throws -> [[UInt8]] {
    let folder = try Workspace()
    try folder.buildAndroidApp(resources: ["xml/net.xml": config])
    try folder.run(["unzip", "-q", "app.apk"])
    try folder.run(["unzip", "-q", "app.aab"])
    return try (ofAPK + ofBundle).map(folder.bytes(of:))
  }
}
