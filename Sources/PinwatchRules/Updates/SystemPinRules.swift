import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Hosts that `PinwatchClient` pins, and that the system pins too. A delegate can tighten trust and never loosen it.
package enum SystemPinRules: RuleFamily {
  package static let rules: [Rule] = [alsoPinnedBySystem]

  package static let alsoPinnedBySystem: Rule = Rule(
    id: "update.pinned-by-system", group: .update, scope: .config, effect: .none, severity: .error,
    summary: "`NSPinnedDomains` also pins a host whose pins are meant to be updatable",
    explanation: """
      No update or kill switch can loosen those pins. Configs of other apps and other releases are not compared. A \
      warning if an Info.plist's version is all that makes it an earlier release.
      """)

  private enum Kinship {
    case sameRelease, probablyEarlier, unrelated
  }

  /// - Parameters:
  ///   - configs: All of the run's.
  ///   - targets: The hosts that this config is judged on.
  package static func check(_ config: LoadedConfig, among configs: [AppConfig], targets: [Target], at time: Date)
    -> [Finding]
  {
    let app = config.app
    var findings: [Finding] = []
    if app.platforms.contains(.pinwatch) {
      for system in configs where system.platforms.contains(.apple) {
        let kinship = kinship(of: system, to: app, among: configs)
        findings += findConflicts(of: app, with: system, kinship: kinship, targets: targets, at: time)
      }
    } else if let reference = config.reference, reference.platforms.contains(.pinwatch), app.platforms.contains(.apple),
      !app.isEmbedded
    {
      // `--against` says that the two are one release.
      findings = findConflicts(of: reference, with: app, kinship: .sameRelease, targets: targets, at: time)
    }
    return findings.map { $0.attributed(to: app.name) }
  }

  private static func findConflicts(
    of updatable: AppConfig, with system: AppConfig, kinship: Kinship, targets: [Target], at time: Date
  ) -> [Finding] {
    guard kinship != .unrelated else { return [] }

    let named = (updatable.domains + system.domains).flatMap { [$0.host].compactMap { $0 } + $0.targets.map(\.host) }
    let targetsByHost = Dictionary(grouping: targets, by: \.host)
    return (targets.map(\.host) + named).uniqued().compactMap { host in
      guard updatable.domains(governing: host, on: .pinwatch).contains(where: \.isPinned),
        let entry = system.lists(for: host, on: .apple, at: time).first?.domain
      else { return nil }

      let through = entry.host == host ? "" : ", through the subdomains of \(entry.name)"
      let finding = alsoPinnedBySystem.finding(
        "NSPinnedDomains also pins \(host)\(through), so no update to \(updatable.file) could let users in again"
          + (kinship == .sameRelease ? "" : ", unless \(system.file) is an earlier release, as its version suggests"),
        hint: advise(on: system), at: entry.location, severity: kinship == .sameRelease ? .error : .warning)
      return targetsByHost[host]?.first.map(finding.about) ?? finding.about(domain: host.name)
    }
  }

  private static func advise(on system: AppConfig) -> String {
    guard system.format == .pinSet else {
      return "take the host out of NSPinnedDomains; if this is an earlier release, record it in a pin-set as shipped"
    }
    guard !system.platforms.contains(.pinwatch) else {
      return "take \"apple\" out of \"platforms\", and the host out of the app's Info.plist"
    }
    return
      "if the app pins with PinwatchClient, write \"platforms\": [\"pinwatch\"]; if this is an earlier release, give "
      + "it a \"release\" with \"shipped\": true"
  }

  /// Two configs are one release of one app unless something shows that they are not.
  private static func kinship(of system: AppConfig, to updatable: AppConfig, among configs: [AppConfig]) -> Kinship {
    guard system.file != updatable.file else { return .sameRelease }
    guard mayBeOneApp(system, updatable), !isCode(updatable, ofAnotherAppThan: system, among: configs) else {
      return .unrelated
    }

    let pinSets = configs.filter { $0.format == .pinSet && mayBeOneApp($0, system) && mayBeOneApp($0, updatable) }
    // An update or a file of code names no release, and is for all those that have the library.
    let withLibrary = updatable.format == .pinSet ? [updatable] : pinSets.filter { $0.platforms.contains(.pinwatch) }
    let versions = withLibrary.compactMap(\.versionName)
    if let version = system.versionName, versions.contains(version) { return .sameRelease }

    guard system.format != .pinSet else {
      let areNamedApart = system.versionName != nil && !versions.isEmpty
      return system.isShipped || updatable.isShipped || areNamedApart ? .unrelated : .sameRelease
    }
    guard let version = system.versionName else { return updatable.isShipped ? .unrelated : .sameRelease }

    let isRecordedAsShipped = pinSets.contains { $0.isShipped && $0.versionName == version }
    if isRecordedAsShipped || updatable.isShipped { return .unrelated }
    let numbers = versions.compactMap(OSVersion.init(text:))
    guard let own = OSVersion(text: version), let first = numbers.min(), own < first else { return .sameRelease }
    return .probablyEarlier
  }

  /// An extension is a program of its own, which the app's pins do not reach.
  private static func mayBeOneApp(_ first: AppConfig, _ second: AppConfig) -> Bool {
    guard let firstID = first.appID, let secondID = second.appID else { return first.isEmbedded == second.isEmbedded }
    return firstID == secondID
  }

  private static func isCode(_ code: AppConfig, ofAnotherAppThan system: AppConfig, among configs: [AppConfig]) -> Bool
  {
    func holdsCode(_ app: AppConfig) -> Bool {
      app.projectFolders.contains { Paths.isInside(code.origin.file, folder: $0) }
    }
    return code.codeMechanism != nil && !system.projectFolders.isEmpty && !holdsCode(system)
      && configs.contains { $0.format == .infoPlist && holdsCode($0) }
  }
}

extension AppConfig {
  fileprivate var appID: String? { Self.settled(release?.app ?? bundle?.app) }
  fileprivate var versionName: String? { Self.settled(release?.name ?? bundle?.name) }

  /// A build setting that has yet to be filled in says nothing.
  private static func settled(_ value: String?) -> String? { value?.contains("$") == true ? nil : value }
}
