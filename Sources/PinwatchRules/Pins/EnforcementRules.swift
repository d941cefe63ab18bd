import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Pins that are there, and that the platform does not or soon will not enforce.
package enum EnforcementRules: RuleFamily {
  package static let rules: [Rule] = [notEnforced, expired, expiring]

  package static let notEnforced: Rule = Rule(
    id: "pin.not-enforced", group: .pin, scope: .config, effect: .none, severity: .warning,
    summary: "Pins are there, and are not enforced",
    explanation:
      """
      Report-only mode, Android anchors that override pins in a release build, or TrustKit without swizzling, which \
      leaves the pinning to the app's code. A note for Expo's development builds. Also for a stated range that takes in \
      iOS 13, Android 6 or earlier, which ignore the system's pins, or for PinwatchClient one that takes in iOS 16 or \
      earlier: that is an error under `--require-pins`.
      """)

  package static let expired: Rule = Rule(
    id: "pin.expired", group: .pin, scope: .config, effect: .none, severity: .error,
    summary: "A domain's expiry date has turned pinning off",
    explanation: "For Android and TrustKit. The pins of the other platforms never expire.")

  package static let expiring: Rule = Rule(
    id: "pin.expiring", group: .pin, scope: .config, effect: .none, severity: .warning,
    summary: "A domain's expiry date will turn pinning off within 30 days",
    explanation: "For Android and TrustKit.",
    traits: [.warnsOfExpiry])

  private static let notice: TimeInterval = 30 * .day

  static func checkEnforcement(of domain: PinnedDomain, in format: ConfigFormat) -> Finding? {
    guard domain.isPinned, !domain.isEnforced else { return nil }
    let key =
      switch format {
      case .trustKit: "TSKEnforcePinning"
      case .android: "overridePins on the system's anchors"
      case .pinnerCalls: "reportOnly"
      case .pinSet, .infoPlist, .expoPlugin, .update: "\"enforce\""
      }
    return notEnforced.finding(
      "the pins of \(domain.name) are not enforced, and protect nobody", hint: "remove \(key) before release",
      at: domain.location)
  }

  /// Finds the stated versions that are too old to read the config.
  static func checkVersions(of clients: ClientRange, in app: AppConfig, settings: RuleSettings) -> Finding? {
    guard clients.versions.isStated, clients.versions.canFailRun,
      app.domains.contains(where: { $0.isPinned && $0.isEnforced }) || app.trustsOnlyOwnAnchorsSomewhere
    else { return nil }
    let profiles = clients.profiles
    let ignoring = Set(profiles.indices.filter { !profiles[$0].enforcesPins })
    guard !ignoring.isEmpty else { return nil }
    let (message, hint) = explainOlderVersions(on: clients.platform)
    let finding = notEnforced.finding(
      message, hint: hint, at: app.origin,
      severity: settings.requiresPins && !settings.toleratesVersionsWithoutPins ? .error : .warning)
    return clients.versions.limit(finding, to: ignoring)
  }

  private static func explainOlderVersions(on platform: Platform) -> (message: String, hint: String) {
    if let range = platform.libraryRange {
      return (
        "\(platform.displayName) needs iOS \(range.oldest), so it pins nothing there",
        "raise the app's deployment target to iOS \(range.oldest), and name the devices as \(range)"
      )
    }
    let isApple = platform.usesAppleTrust
    return (
      "the system ignores \(isApple ? "NSPinnedDomains" : "the network security config"), so the app connects unpinned",
      isApple
        ? "raise the app's deployment target to iOS 14, or pin in code too, as TrustKit does"
        : "raise the app's minSdk to 24, or pin in code too, as OkHttp does"
    )
  }

  static func checkExpiry(of domain: PinnedDomain, on platform: Platform, at time: Date) -> Finding? {
    guard domain.isPinned, platform.hasExpiry, let expiry = domain.expiry, time + notice >= expiry.day else {
      return nil
    }
    let isOver = time >= expiry.end
    let rule = isOver ? expired : expiring
    let finding = rule.finding(
      "pinning of \(domain.name) on \(platform.displayName) \(isOver ? "ended" : "ends") on \(expiry.day.isoDay)",
      hint: "move the date on, and release the app", at: domain.location)
    return finding.with { $0.deadline = expiry.end }
  }
}
