import PinwatchCore
import PinwatchModel
import PinwatchSupport

/// What one release of an app pins, and the settings that it connects under, from whichever kind of file.
package struct AppConfig: Sendable {
  /// Of the pin-set format.
  package static let version: Int = 1

  package private(set) var origin: Location
  package let format: ConfigFormat

  // MARK: What the app does

  package var platforms: [Platform]
  /// As the file has them, in the same order as the policy's.
  package private(set) var domains: [PinnedDomain]
  /// The part of the config that a device acts on when it matches pins.
  package private(set) var policy: PinPolicy
  package var ats: ATSSettings = ATSSettings()
  /// Android's, for hosts that no domain governs.
  package var android: AndroidSettings = AndroidSettings()
  /// The hosts to which TrustKit for Android sends its reports of failures.
  package var reportHosts: [(host: Host, location: Location)] = []

  // MARK: What a pin-set tells pinwatch

  package var release: Release?
  /// As written: relative to the file.
  package var privateRoots: [String] = []
  package var waivers: [Waiver] = []

  // MARK: What the reader of a platform's own file noticed

  package var problems: [ConfigProblem] = []
  /// Set if the file could not be parsed at all, so that having no domains means nothing.
  package var syntaxError: PinwatchError?
  /// The app's identifier, its version and the oldest system that it runs on.
  package var bundle: Release?
  /// The API level that an Android app targets.
  package var targetLevel: Int?
  /// The manifest of a built Android app, if it lets a debugger attach.
  package var debuggableManifest: Location?
  /// The API levels that read this file, if a folder such as `xml-v25` has another for the rest.
  package var levels: DeviceRange?
  /// Whether the module has no copy of this file for the levels below those.
  package var lacksCopyForOlderLevels: Bool = false
  /// Gradle's `minSdk` or `targetSdk`, if it is set to something other than a plain number.
  package var unreadLevels: [String] = []
  /// The bytes of the anchors that are inside a built app, by the names that `Anchors.files` has for them.
  package var embeddedFiles: [String: [UInt8]] = [:]
  /// How the pins are given, if they are in code.
  package var codeMechanism: Mechanism?
  /// True if it only stands for a file in which no host could be tied to a pin.
  package var isOnlySigns: Bool = false
  /// Whether it may have other entries than those that could be read, so that no host's pins are known.
  var hasUnknownDomains: Bool = false
  /// The folders whose code is part of the app.
  package var projectFolders: [String] = []
  /// Whether the app pins in some other place, so that this config need not.
  package var pinsElsewhere: Bool = false
  /// True for an extension, an App Clip or a watch app.
  package var isEmbedded: Bool = false
  /// Keys such as `NSAppTransportSecurity~ipad`, if this is what only one kind of device reads.
  package var deviceKeys: [String] = []
  /// The signed form, if this is an update.
  package var updateFile: UpdateFile?

  /// - Parameter platforms: By default, those that enforce the format.
  package init(origin: Location, format: ConfigFormat = .pinSet, platforms: [Platform]? = nil, domains: [PinnedDomain])
  {
    self.origin = origin
    self.format = format
    self.platforms = platforms ?? format.defaultPlatforms
    self.domains = domains
    policy = PinPolicy(domains: domains.map(\.policyDomain))
  }

  /// The name that reports know it by.
  package var file: String { origin.name }

  package var mechanism: Mechanism {
    if let codeMechanism { return codeMechanism }
    return switch format {
    case .pinSet: .pinSet
    case .infoPlist: .pinnedDomains
    case .trustKit: .trustkit
    case .android: .networkSecurityConfig
    case .expoPlugin: .reactNative
    case .pinnerCalls: .okhttp
    case .update: .update
    }
  }

  /// What stands for a part of an app of which nothing can be told.
  package static func unresolved(at origin: Location, format: ConfigFormat, _ message: String, hint: String)
    -> AppConfig
  {
    var config = AppConfig(origin: origin, format: format, domains: [])
    config.problems = [ConfigProblem(kind: .unresolved, message: message, hint: hint, location: origin)]
    config.syntaxError = PinwatchError(.badInput, message, at: origin, hint: hint)
    return config
  }

  /// The same config under another name, for a file that holds several.
  func named(_ origin: Location) -> AppConfig {
    var copy = self
    copy.origin = origin
    return copy
  }

  package func runs(on system: MobileSystem) -> Bool { platforms.contains { $0.system == system } }

  package func replacing(domains: [PinnedDomain]) -> AppConfig {
    var copy = self
    copy.domains = domains
    copy.policy = PinPolicy(domains: domains.map(\.policyDomain))
    return copy
  }

  /// The hosts to probe when the user names none.
  package var targets: [Target] {
    switch format {
    case .pinSet:
      return domains.flatMap(\.targets).uniqued()
    case .update:
      return domains.filter(\.isPinned).flatMap(\.targets)
    case .infoPlist, .trustKit, .android, .expoPlugin, .pinnerCalls:
      let pinned = domains.filter { $0.isPinned && !$0.leavesOutApex }.compactMap(\.host)
      let excepted = ats.exceptions.compactMap { Host(spelledExactly: $0.name) }
      return (pinned + excepted).filter { !$0.isLocal }.uniqued().map { Target(host: $0) }
    }
  }

  /// Whether something is unresolved that no single domain accounts for, such as a domain's name.
  package var hasUnresolvedSettings: Bool {
    guard problems.contains(where: { $0.kind == .unresolved }) else { return false }
    return syntaxError != nil || hasUnknownDomains || anchors.isUnresolved || !domains.contains(where: \.isUnresolved)
  }

  /// Android's, for hosts that no domain governs.
  package var anchors: Anchors { android.anchors }

  package func anchors(for host: Host) -> Anchors { androidSettings(for: host).anchors }

  package func androidSettings(for host: Host) -> AndroidSettings {
    switch format {
    case .android: domains(governing: host, on: .android).first?.android ?? android
    case .pinSet, .infoPlist, .trustKit, .expoPlugin, .pinnerCalls, .update: android
    }
  }

  /// Where to find a file that the pin-set names.
  package func path(of relative: String) -> String { Paths.join(Paths.folder(of: origin.file), relative) }
}
