import PinwatchCT
import PinwatchConfig
import PinwatchCore
import PinwatchEvidence
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

/// Tells an app's own mistake from interception. It uses neither the network nor the clock, and keeps nothing from one
/// report to the next, so a server can hold one for as long as it runs.
package struct FailureExplainer: Sendable {
  private let roots: RootDirectory
  private let current: AppConfig?

  /// - Parameter current: The pins that the app should have now. Its private roots count as public ones do.
  package init(roots: RootDirectory, against current: LoadedConfig? = nil) {
    self.roots = current.map(roots.addingAnchors(of:)) ?? roots
    self.current = current?.app
  }

  /// With the roots that the options name.
  package init(options: RunOptions) throws(PinwatchError) {
    self.init(roots: RootDirectory(store: try options.loadTrustStore()))
  }

  /// Judges the report's chain at the report's date.
  package func explain(_ report: FailureReport) -> FailureExplanation {
    guard let leaf = report.chain.first else {
      return FailureExplanation(.unknown, "the report has no certificates", advice: Self.checkHost(of: report))
    }
    let others = (report.chain + report.served).uniqued().filter { $0 != leaf }
    let search = PathBuilder().search(from: leaf, through: others, to: roots.store)
    let served = ServedChain(origin: .file("report"), chain: Chain(leaf: leaf, others: others, search: search))
    guard !search.paths.isEmpty || search.wasCutShort || !search.unfinishedPaths.isEmpty else {
      return explainMissingRoot(of: served, in: report)
    }

    let assessment = ChainAssessor(settings: RuleSettings(time: report.time)).assess(served, for: profile(of: report))
    let findings = assessment.findings(for: report.host)
    if let anchor = assessment.paths.first?.anchor, assessment.blockingFinding?.rule == AppleRootRules.intercepted {
      return Self.interception("the chain ends at \(anchor.name.quoted), which this machine trusts and no device does")
    }
    if let doubt = findings.first(where: { $0.effectOnConnection == .unknown }) {
      return FailureExplanation(.unknown, doubt.message, advice: doubt.hint)
    }
    let defects = findings.filter(\.refusesConnection)
    guard defects.isEmpty else {
      return FailureExplanation(
        .badChain, defects.map(\.message).joined(separator: "; "),
        advice: "\(Self.checkHost(of: report)); if it passes, suspect a captive portal or the device's clock")
    }

    // The device saw one path: the longest that its own chain holds.
    let reported = Set(report.chain.map(\.pin))
    let seen = assessment.paths.filter { reported.isSuperset(of: $0.pins) }.max { $0.issuers.count < $1.issuers.count }
    guard let path = seen ?? assessment.paths.first else {
      return FailureExplanation(.unknown, "no path of the chain could be judged", advice: Self.checkHost(of: report))
    }
    return explainPins(of: report, on: path)
  }

  private func explainPins(of report: FailureReport, on path: CertificatePath) -> FailureExplanation {
    let currentPins = matchCurrentPins(for: report, on: path)
    let chain = "the chain to \(roots.name(of: path.anchor).quoted) is valid"
    var explanation: FailureExplanation
    if !report.knownPins.isDisjoint(with: path.pins) {
      explanation = FailureExplanation(
        .unknown, "\(chain), and has a key that the app pins",
        advice: "the device took another path, or refused it for a reason that the report does not show, such as CT")
    } else if report.knownPins.isEmpty, currentPins != .mismatch {
      explanation = FailureExplanation(
        .unknown, "\(chain), and the report lists no pins", advice: Self.checkHost(of: report))
    } else {
      explanation = FailureExplanation(
        .stalePins, "\(chain), and has none of the app's pins", advice: advise(given: currentPins, on: report))
    }
    explanation.currentPins = currentPins
    return explanation
  }

  private func matchCurrentPins(for report: FailureReport, on path: CertificatePath) -> FailureExplanation.CurrentPins?
  {
    guard let current,
      let platform = current.platforms.first(where: { $0.system == report.system }) ?? current.platforms.first
    else { return nil }

    let lists = current.domains(governing: report.host, on: platform).filter(\.isPinned).lists(on: platform)
    return switch lists.matcher(on: platform).match(path.validatedPath) {
    case .unpinned: .unpinned
    case .matched: .match
    case .mismatch: .mismatch
    }
  }

  /// A certificate that a public CA issued to someone else looks just the same, so the advice is never simply to pin it.
  private func advise(given currentPins: FailureExplanation.CurrentPins?, on report: FailureReport) -> String {
    let file = current?.file ?? "the pin-set"
    let confirm = "compare it with `pinwatch pins \(report.host)`, and only if it is your own"
    return switch currentPins {
    case .match: "\(file) accepts this chain, so the app has older pins: publish an update, or release the app"
    case .mismatch: "\(file) misses this chain too: \(confirm), add its CA and publish an update"
    case .unpinned: "\(file) no longer pins this host: publish an update, or release the app"
    case nil: "\(confirm), serve a pinned chain again or publish an update"
    }
  }

  private func explainMissingRoot(of served: ServedChain, in report: FailureReport) -> FailureExplanation {
    let search = served.chain.search
    let top = search.deadEnds.last?.last ?? served.chain.leaf
    let issuer = (top.issuer.shortName ?? top.name).quoted

    // Only certificates that signed one another count. Anyone can put a pinned one beside their own.
    if search.rejections.isEmpty, search.visited.contains(where: { report.knownPins.contains($0.pin) }) {
      return FailureExplanation(
        .unknown, "the chain has a key that the app pins, and stops at \(issuer), which is no public root",
        advice: "if that is your own root, give it with --private-root; otherwise \(Self.checkHost(of: report))")
    }
    // A device that trusted the chain would have reported all of it.
    let mayLackIntermediate = report.deviceTrustedChain != true && report.chain.count == 1 && !top.isSelfIssued
    if mayLackIntermediate, !served.scts.isEmpty {
      return FailureExplanation(
        .unknown, "the leaf seems to be from a public CA, and its issuer \(issuer) is not in the report",
        advice: "the server may leave out its intermediate; \(Self.checkHost(of: report))")
    }
    if let rejection = search.rejections.first { return Self.interception("the chain is not valid at \(rejection)") }
    return Self.interception("the chain leads to \(issuer), which is no public root")
  }

  /// The version that the report names, if its roots are known, or else the newest.
  private func profile(of report: FailureReport) -> ClientProfile {
    let system = report.system
    let version = system.knownVersions.first { $0 == report.systemVersion } ?? system.newestKnown
    let devices = DeviceSelection([DeviceRange(system, from: OSVersion(version), to: version)])
    let profiles = ClientProfiles(roots: roots, ctVendor: nil, devices: devices)
    return profiles.withoutConfig.first?.newest ?? profiles.newestIOS
  }

  private static func interception(_ reason: String) -> FailureExplanation {
    FailureExplanation(
      .interception, reason, advice: "do not pin it: a proxy or an attacker on the user's network answered for the host"
    )
  }

  private static func checkHost(of report: FailureReport) -> String {
    "see what the host serves now with `pinwatch check \(report.host)`"
  }
}
