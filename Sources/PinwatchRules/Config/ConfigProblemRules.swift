import PinwatchConfig
import PinwatchModel
import PinwatchSupport

/// The problems that a reader noticed in a platform's own file.
package enum ConfigProblemRules: RuleFamily {
  package static let rules: [Rule] = [ignoredKey, fatal, notReferenced, weakened]

  package static let ignoredKey: Rule = Rule(
    id: "config.ignored-key", group: .config, scope: .config, effect: .none, severity: .error,
    summary: "A pinning or ATS key is misplaced, misspelt or of the wrong type",
    explanation:
      """
      The platform passes over it in silence. A warning for keys that are obsolete or have a legacy spelling, and for a \
      pin-set's `x-` comment that looks like a domain.
      """)

  package static let fatal: Rule = Rule(
    id: "config.fatal", group: .config, scope: .config, effect: .refuses, severity: .error,
    summary: "The platform would refuse the file, or throw at launch",
    explanation: """
      A file that cannot be parsed; on Android a repeated domain, or a bad pin, digest or date; in TrustKit a bad pin, \
      fewer than two, a domain that its table of public suffixes rejects, or subdomains of such a suffix; in \
      PinwatchClient's policy a bad or repeated name, a bad pin or an empty list.
      """,
    traits: [.bearsOnRehearsal])

  package static let notReferenced: Rule = Rule(
    id: "config.not-referenced", group: .config, scope: .config, effect: .none, severity: .error,
    summary: "Android's manifest does not name the network security config",
    explanation: "The file then does nothing. It is checked whenever the manifest is given, or is found beside `res/`.")

  package static let weakened: Rule = Rule(
    id: "config.weakened", group: .config, scope: .config, effect: .none, severity: .warning,
    summary: "Android allows plain HTTP, or trusts roots that users install",
    explanation: "`<debug-overrides>` does not count: it applies only to debuggable builds.")

  package static func report(_ problem: ConfigProblem) -> Finding {
    func finding(_ rule: Rule, severity: Severity? = nil) -> Finding {
      rule.finding(problem.message, hint: problem.hint, at: problem.location, severity: severity)
    }
    return switch problem.kind {
    case .ignoredKey: finding(ignoredKey)
    case .legacyKey, .doubtfulComment: finding(ignoredKey, severity: .warning)
    case .fatal: finding(fatal)
    case .unresolved: finding(UnreadConfigRules.unresolved)
    case .notReferenced: finding(notReferenced)
    case .weakened: finding(weakened)
    case .weakenedLocally: finding(weakened, severity: .note)
    case .skippedElement: finding(ignoredKey, severity: .warning)
    case .overridden, .needsCode, .bypassed, .unusedPin: finding(EnforcementRules.notEnforced)
    case .debugBypass: finding(EnforcementRules.notEnforced, severity: .note)
    }
  }

  /// The checks that TrustKit makes of each domain when the app starts.
  static func checkTrustKitLaunch(of domain: PinnedDomain, in config: AppConfig) -> Finding? {
    func crash(_ reason: String, hint: String) -> Finding { reportCrash(at: domain, reason, hint: hint) }
    guard let host = domain.host else {
      // A name that never matches is reported as that. One that ends in a port or a path stops the app as well.
      guard config.format != .pinSet, !TrustKitSuffixes.acceptsEnding(of: domain.name) else { return nil }
      return crash("\(domain.name.quoted) is not a domain", hint: "write a plain host name")
    }
    // A pin-set's exclusion is exported only below a domain that includes subdomains.
    if config.format == .pinSet, !domain.isPinned, config.subdomainEntry(above: host) == nil { return nil }
    guard let suffix = TrustKitSuffixes.suffix(of: host) else {
      guard host.hasKnownSuffix else {
        return crash(
          "\(host) is not under a public suffix that it knows", hint: "pin only names under a real top-level domain")
      }
      return crash(
        "its table of public suffixes, from 2018, takes \(host) for an invalid domain",
        hint: "pin a domain of your own that leads to this server, or pin it with NSPinnedDomains and not TrustKit")
    }
    guard domain.isPinned else {
      guard config.subdomainEntry(above: host) == nil else { return nil }
      return crash("\(host) is excluded, but no domain above it includes subdomains", hint: "remove the entry")
    }
    if domain.includeSubdomains, suffix == host {
      return crash("\(host) is a public suffix, and cannot include subdomains", hint: "pin your own name below it")
    }
    // For a pin-set, and for a value that is not a pin, another rule already names the cause.
    guard config.format != .pinSet, !domain.isUnresolved else { return nil }
    return checkTrustKitPinCount(of: domain)
  }

  package static func checkTrustKitPinCount(of domain: PinnedDomain) -> Finding? {
    let required = domain.isEnforced ? 2 : 1
    guard domain.isPinned, Set(domain.pins.map(\.text)).count < required else { return nil }
    let name = domain.host?.name ?? domain.name
    return reportCrash(
      at: domain, "\(name) needs at least \(required.counted("different pin"))", hint: "add a backup pin")
  }

  private static func reportCrash(at domain: PinnedDomain, _ reason: String, hint: String) -> Finding {
    fatal.finding("TrustKit throws at launch: \(reason)", hint: hint, at: domain.location)
  }
}
