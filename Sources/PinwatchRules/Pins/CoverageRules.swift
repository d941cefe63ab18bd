import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchSupport

/// Whether the hosts that ought to be pinned are.
package enum CoverageRules: RuleFamily {
  package static let rules: [Rule] = [deadDomain, uncoveredHost, hostsUnknown, nothingPinned]

  package static let deadDomain: Rule = Rule(
    id: "pin.dead-domain", group: .pin, scope: .config, effect: .none, severity: .error,
    summary: "A pinned domain is written so that it never matches",
    explanation:
      "Domains are compared as plain text. One with a wildcard, port, scheme or trailing dot pins nothing. A warning for the domain of an ATS exception."
  )

  package static let uncoveredHost: Rule = Rule(
    id: "pin.uncovered-host", group: .pin, scope: .config, effect: .none, severity: .error,
    summary: "A host that should be pinned is not",
    explanation: """
      The host is listed under `hosts`, is below an `includeSubdomains` domain, or is named beside configs of which none \
      pins it. On Apple platforms `includeSubdomains` covers one label: a.b.example.com is not under example.com. A \
      warning if another of the given configs does pin the host.
      """,
    traits: [.bearsOnRehearsal])

  package static let hostsUnknown: Rule = Rule(
    id: "pin.hosts-unknown", group: .pin, scope: .config, effect: .none, severity: .warning,
    summary: "An `includeSubdomains` domain was tried only at its apex",
    explanation: "Its subdomains may have other certificates, and pinwatch cannot guess their names.",
    traits: [.bearsOnRehearsal, .canBeMendedAfterShipping])

  package static let nothingPinned: Rule = Rule(
    id: "pin.none", group: .pin, scope: .config, effect: .none, severity: .warning,
    summary: "Nothing is pinned",
    explanation: """
      An error with `--require-pins`, which also applies it to each host that would connect unpinned: one that has no \
      config, one whose pins are not enforced, and one that is named though its config leaves it out.
      """,
    traits: [.bearsOnRehearsal])

  static func checkName(of domain: PinnedDomain, in format: ConfigFormat) -> Finding? {
    guard domain.host == nil else { return nil }
    var hint = "write a plain host name, such as \"api.example.com\""
    let authority = HostPattern.schemeAndAuthority(of: domain.name.trimmed).authority
    if let meant = try? HostPattern(authority: String(authority.drop { $0 == "*" || $0 == "." })) {
      hint = "write \"\(meant.host)\""
      if domain.name.hasPrefix("*") || domain.name.hasPrefix(".") {
        hint += ", with \(format.subdomainsKey)\(format == .expoPlugin || format == .pinnerCalls ? "" : " set to true")"
      }
    }
    return deadDomain.finding(
      "no host ever matches the domain \(domain.name.quoted), so its pins do nothing", hint: hint, at: domain.location)
  }

  /// On Android the nearest entry wins, so one that is there for another reason takes its domain out of the pinning.
  static func checkForHiddenPins(at domain: PinnedDomain, in config: AppConfig, on platform: Platform) -> Finding? {
    guard platform == .android, domain.isUnpinnedByAccident, let parent = domain.host.flatMap(config.subdomainEntry)
    else { return nil }
    return uncoveredHost.finding(
      "\(domain.name) is not pinned: its own <domain-config> has no <pin-set>, and hides that of \(parent.name)",
      hint: "nest it inside the other <domain-config>; or, if you mean it, give it an empty <pin-set/>",
      at: domain.location)
  }

  /// Finds a host that the platform leaves unpinned, though no entry says that it should.
  /// - Parameter isPinnedElsewhere: Whether another config of the run pins it, so that it may not be this one's to pin.
  static func checkCoverage(
    of target: Target, in config: AppConfig, on platform: Platform, at location: Location?,
    isPinnedElsewhere: Bool = false
  ) -> Finding? {
    let host = target.host
    guard !config.hasDeliberateEntry(for: host, on: platform), !config.trustsOnlyOwnAnchors(for: host) else {
      return nil
    }
    guard let parent = config.subdomainEntry(above: host) else {
      let finding = uncoveredHost.finding(
        "\(host) is not pinned: no domain of this config covers it",
        hint: "add an entry for \(host), or include the subdomains of the domain above it",
        at: location ?? config.origin, severity: isPinnedElsewhere ? .warning : .error)
      return finding.about(target)
    }
    if parent.oneLabelPlatforms.contains(platform) {
      let finding = uncoveredHost.finding(
        "\(host) is not pinned: on Android, *.\(parent.name) covers only one label",
        hint: "add an entry for \(host), or for *.\(host.ancestors.first ?? host)", at: location ?? parent.location)
      return finding.about(target)
    }
    // Elsewhere only an entry without pins can stand in the way, and that is reported where it stands.
    guard platform.coversOneLabelOnly else { return nil }
    let finding = uncoveredHost.finding(
      "\(host) is not pinned: on Apple platforms, \(config.format.subdomainsKey) on \(parent.name) covers only one label",
      hint: "add an entry for \(host), or for \(host.ancestors.first ?? host) with \"\(config.format.subdomainsKey)\"",
      at: location ?? parent.location)
    return finding.about(target)
  }

  /// - Parameter apexesTriedAlone: The hosts that were probed while none of their subdomains was.
  static func checkSubdomainsWereTried(of domain: PinnedDomain, in format: ConfigFormat, apexesTriedAlone: Set<Host>)
    -> Finding?
  {
    guard domain.includeSubdomains, domain.isPinned, domain.hosts.isEmpty, let apex = domain.host, apex.address == nil,
      apexesTriedAlone.contains(apex)
    else { return nil }
    let place = format.holdsNotesForPinwatch ? "under \"hosts\"" : "on the command line, or with --against PINSET"
    return hostsUnknown.finding(
      "\(apex) includes its subdomains, but none of them was tried", hint: "name those that the app uses \(place)",
      at: domain.location)
  }

  static func checkSomethingIsPinned(in config: AppConfig, settings: RuleSettings) -> Finding? {
    let hasPins = config.domains.contains { $0.isPinned && ($0.isEnforced || !settings.requiresPins) }
    guard !hasPins, !config.pinsElsewhere, !config.trustsOnlyOwnAnchorsSomewhere, config.syntaxError == nil,
      !config.hasUnresolvedSettings
    else { return nil }
    let message =
      config.isEmbedded
      ? "this part of the app pins nothing: the app's own pins do not reach it" : "this config enforces no pins"
    let hint =
      adviseOnAddingPins(to: config)
    return nothingPinned.finding(
      message, hint: hint, at: config.origin, severity: settings.requiresPins ? .error : .warning)
  }

  /// For `--require-pins`: a host that has an entry, and for which no pin is enforced all the same.
  static func explainUnenforced(_ target: Target, in config: AppConfig, on platform: Platform) -> Finding {
    let entry = config.domains(governing: target.host, on: platform).first
    let hasPins = entry?.isPinned == true
    let finding = nothingPinned.finding(
      "no pin is enforced for \(target.host): \(hasPins ? "its pins are report-only or have expired" : "its entry leaves it unpinned")",
      hint: hasPins ? "enforce its pins" : "give it pins, or do not name it with --require-pins", at: entry?.location,
      severity: .error)
    return finding.about(target)
  }

  static func checkHostWithoutConfig(_ target: Target, settings: RuleSettings) -> Finding? {
    guard settings.requiresPins else { return nil }
    let finding = nothingPinned.finding(
      "no pin-set covers this host", hint: "write one with: pinwatch init \(target)", severity: .error)
    return finding.about(target)
  }

  private static func adviseOnAddingPins(to config: AppConfig) -> String {
    if config.domains.contains(where: \.isPinned) { return "enforce the pins that it has" }
    if config.format == .update { return "if it should, sign a pin-set that has pins" }
    if config.format == .pinSet { return "add a host with: pinwatch init HOST -o \(config.file)" }
    // What is inside a built app is changed in its project, and Expo's JSON is not a file that `export` edits.
    let canBeEdited =
      config.origin.member == nil && !config.isEmbedded
      && ![".json", ".js", ".ts", ".kt", ".java", ".swift", "Manifest.xml"].contains(where: config.file.hasSuffix)
    return canBeEdited
      ? "if it should, add pins with: pinwatch export PINSET --into \(config.file)"
      : "if it should, add the pins that `pinwatch export PINSET --to \(ExportFormat(writing: config).rawValue)` prints, and build it again"
  }
}
