import PinwatchCT
import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchNet
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Everything that a user can set about a run, whichever job it does. The command line and the library both fill in one
/// of these, and `RunContext` alone turns it into a run, so that the two cannot come to differ.
package struct RunOptions: Sendable {
  /// A file to judge as what a host serves.
  package struct ChainFile: Sendable {
    let pattern: ChainPattern
    let path: String

    package init(pattern: ChainPattern, path: String) {
      self.pattern = pattern
      self.path = path
    }
  }

  /// What errors call the settings that they are about: flags on the command line, and properties in the library.
  package struct SettingNames: Sendable {
    let chains: String
    let resolve: String
    let offline: String

    package init(chains: String, resolve: String, offline: String) {
      self.chains = chains
      self.resolve = resolve
      self.offline = offline
    }
  }

  package var rules: RuleSettings
  /// The versions to judge on, in place of those that the configs name.
  package var devices: DeviceSelection?
  /// A file or folder of public roots, in place of the devices' own.
  package var roots: String?
  /// Files of anchors, as a user or an MDM profile would add them.
  package var privateRoots: [String] = []
  /// Files of the public keys that may sign an update.
  package var updateKeys: [String] = []
  /// Rule ids and groups.
  package var skipped: [String] = []
  package var failsOnWarning: Bool = false
  package var ctVendor: CTVendor = .apple
  /// A file or a URL, in place of the vendor's log list.
  package var logList: String?
  package var chains: [ChainFile] = []
  /// Build settings that override an Xcode project's.
  package var xcconfigs: [String] = []
  /// Gradle's variants. With none, every release variant is read.
  package var variants: [String] = []
  /// The cache, the proxies and the roots for HTTPS are filled in from the environment.
  package var network: NetworkSettings = NetworkSettings()
  package var proxy: String?
  /// A file of roots for pinwatch's own HTTPS requests.
  package var httpsRoots: String?
  /// Only the system's own variables are read from it: those for roots, proxies and the cache.
  package let environment: [String: String]
  package let names: SettingNames
  /// Asked for the password of an encrypted file.
  package var password: @Sendable (_ file: String) -> String? = { _ in nil }
  package var progress: @Sendable (_ hostsDone: Int, _ total: Int) -> Void = { _, _ in }
  package var searchProgress: @Sendable (_ filesDone: Int, _ total: Int) -> Void = { _, _ in }

  package init(time: Date, environment: [String: String], names: SettingNames) {
    rules = RuleSettings(time: time)
    self.environment = environment
    self.names = names
  }

  var project: ProjectOptions {
    var options = ProjectOptions()
    options.xcconfigs = xcconfigs
    options.variants = variants
    options.progress = searchProgress
    return options
  }

  package static func isValidTimeout(_ seconds: Double) -> Bool { seconds > 0 && seconds <= 3_600 }

  func loadUpdateKeys() throws(PinwatchError) -> [P256Point] {
    try updateKeys.map(P256KeyFile.publicKeys).flatMap { $0 }
  }

  func loadTrustStore() throws(PinwatchError) -> TrustStore {
    var anchors: [Certificate] = []
    for path in privateRoots { anchors += try KeyFile.certificates(at: path) }
    return try TrustStore(rootsAt: roots, environment: environment).adding(privateRoots: anchors)
  }

  /// - Parameter usesNetwork: False for a run that opens no connection, so that a bad proxy variable cannot stop it.
  package func resolveNetworkSettings(usesNetwork: Bool = true) throws(PinwatchError) -> NetworkSettings {
    var settings = network
    if skipped.contains(Rule.Group.net.rawValue) { settings.isOffline = true }
    settings.cache = Cache(environment: environment)
    if let httpsRoots {
      // The file is looked at even if the run turns out not to need it, so that a typo shows at once.
      _ = try KeyFile.certificates(at: httpsRoots)
      settings.rootsForHTTPS = httpsRoots
    } else if let bundle = environment["SSL_CERT_FILE"], !bundle.isEmpty {
      settings.rootsForHTTPS = bundle
    } else {
      settings.rootsForHTTPS = MachineRoots.standInBundle
    }
    if usesNetwork, !settings.isOffline {
      settings.proxies = try ProxySettings(option: proxy, environment: environment)
    }
    return settings
  }
}
