import PinwatchCore

/// What pins can be written as. The raw value is the name that `--to` takes.
package enum ExportFormat: String, CaseIterable, Sendable {
  case plist, android, okhttp, trustkit, swift, curl, pinset

  /// Whose rules the exported pins will be read by. curl compares only the leaf, as Apple's leaf list does.
  package var platform: Platform? {
    switch self {
    case .plist, .curl: .apple
    case .android: .android
    case .okhttp: .okhttp
    case .trustkit: .trustkit
    case .swift: .pinwatch
    case .pinset: nil
    }
  }

  /// The kind of config that `--into` edits for this format. Nil if it edits none.
  package var editedFormat: ConfigFormat? {
    switch self {
    case .plist: .infoPlist
    case .trustkit: .trustKit
    case .android: .android
    case .okhttp, .swift, .curl, .pinset: nil
    }
  }

  /// The format that writes such a config. One that has no writer of its own is written as a pin-set.
  package init(of format: ConfigFormat) {
    switch format {
    case .infoPlist: self = .plist
    case .trustKit: self = .trustkit
    case .android: self = .android
    case .pinSet, .expoPlugin, .update: self = .pinset
    case .pinnerCalls: self = .okhttp
    }
  }

  /// The same, for a config that may be in the code of either of two libraries.
  package init(writing config: AppConfig) {
    self = config.codeMechanism == .pinwatch ? .swift : ExportFormat(of: config.format)
  }

  /// What no export in this format covers.
  package var limits: [String] {
    switch self {
    case .plist:
      [
        "these pins cover URLSession only: web views (WKWebView, SFSafariViewController) ignore them, and each extension "
          + "needs them in its own Info.plist",
        "subdomains are pinned only with includeSubdomains, and then one label deep: deeper subdomains connect unpinned",
      ]
    case .android: ["the manifest has to name the file, with android:networkSecurityConfig on <application>"]
    case .okhttp: ["give the pinner to OkHttpClient.Builder().certificatePinner(…); '**.' needs OkHttp 4.3"]
    case .trustkit:
      ["TrustKit checks only the sessions whose delegate calls it, unless TSKSwizzleNetworkDelegates is on"]
    case .swift:
      ["give the policy to Pinning(policy: .builtIn); it covers only the requests and sessions that go through that"]
    case .curl: ["curl compares only the leaf's key, and only at the first URL, not after a redirect"]
    case .pinset: []
    }
  }

  /// - Parameter isStandalone: For the two plist formats, a whole file and not a snippet.
  package func text(of config: AppConfig, isStandalone: Bool = false) -> String {
    switch self {
    case .plist: PlistWriter.text(of: [PlistWriter.security(for: config)], isStandalone: isStandalone)
    case .trustkit: PlistWriter.text(of: PlistWriter.trustKit(for: config), isStandalone: isStandalone)
    case .android: AndroidWriter().document(for: config)
    case .okhttp: CodeWriter.okHTTP(for: config)
    case .swift: SwiftWriter.file(for: config)
    case .curl: CodeWriter.curl(for: config)
    case .pinset: config.json
    }
  }
}
