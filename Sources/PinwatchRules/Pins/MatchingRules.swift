import PinwatchConfig
import PinwatchCore
import PinwatchEvidence
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

/// Whether a host's pins match the paths that a client builds, and how safely.
package enum MatchingRules: RuleFamily {
  package static let rules: [Rule] = [mismatch, alternateMismatch, pathDependent, fragile]

  package static let mismatch: Rule = Rule(
    id: "pin.mismatch", group: .pin, scope: .config, effect: .refuses, severity: .error,
    summary: "No valid path satisfies the pins",
    explanation: """
      Pins are compared with the paths that a client can build, not with what the server sends: the unsent root counts, \
      and a sent certificate that is on no path does not. If a host has leaf pins and CA pins, Apple needs one of each. \
      A warning for a report-only domain.
      """,
    traits: [.meansPinsDoNotMatch, .bearsOnRehearsal],
    valueHeadings: .pinnedAndServed)

  package static let alternateMismatch: Rule = Rule(
    id: "pin.alternate-mismatch", group: .pin, scope: .config, effect: .none, severity: .warning,
    summary: "The host's certificate of the other key type would fail",
    explanation:
      "The server has an RSA and an ECDSA certificate. A change to its preferences, or to a client's, would lock users out.",
    valueHeadings: .pinnedAndServed)

  package static let pathDependent: Rule = Rule(
    id: "pin.path-dependent", group: .pin, scope: .config, effect: .refuses, severity: .warning,
    summary: "Some valid paths satisfy the pins, and some do not",
    explanation: """
      Apple's clients try every path, so the app connects until the cross-sign is dropped or expires. An error for \
      Android and OkHttp when the first valid path that the device finds fails, since they try no other. An error for \
      TrustKit and PinwatchClient when the shortest path fails; that they are given only that one is an inference.
      """,
    traits: [.bearsOnRehearsal],
    valueHeadings: .pinnedAndServed)

  package static let fragile: Rule = Rule(
    id: "pin.fragile", group: .pin, scope: .config, effect: .none, severity: .warning,
    summary: "The pins hold only through a public CA's intermediate",
    explanation:
      "Public CAs may issue from another intermediate at any renewal. A cross-signed root is not an intermediate.",
    traits: [.isMendedInTheApp])

  static func checkPins(_ pins: PinAssessment) -> [Finding] {
    guard pins.isSatisfied else { return [explainMismatch(pins)] }
    var findings: [Finding] = []
    findings.append(ifAny: checkOtherPaths(pins))
    findings.append(ifAny: checkFragility(pins))
    return findings
  }

  static func checkReportOnlyPins(_ pins: PinAssessment) -> Finding? {
    checkPins(pins).first(where: \.refusesConnection)?.with {
      $0.severity = .warning
      $0.message = "the app would fail if it enforced its pins: \($0.message)"
    }
  }

  /// For the certificate that only a client of the other key type gets.
  static func checkAlternate(_ pins: PinAssessment, for host: Host) -> Finding? {
    let lead = "the server also has a certificate with an \(pins.chain.leaf.key.algorithm) key"
    let chainFindings = pins.assessment.findings(for: host)
    if let failure = chainFindings.first(where: { $0.refusesConnection || $0 == pins.assessment.blockingFinding }) {
      return alternateMismatch.finding("\(lead), which would fail: \(failure.message)", hint: failure.hint)
    }
    guard !pins.isSatisfied else { return nil }
    let key = recommendKey(for: pins.unmetLists.first?.scope ?? .ca, pins)
    let finding = alternateMismatch.finding(
      "\(lead), which the pins do not match", hint: "also pin \(key), or stop serving that certificate")
    return pins.addingValues(to: finding, lists: pins.lists, paths: pins.paths)
  }

  private static func explainMismatch(_ pins: PinAssessment) -> Finding {
    if let path = pins.paths.first(where: pins.matches), let unhashable = pins.unhashableCertificate(on: path) {
      let finding = mismatch.finding(
        "TrustKit cannot hash the \(unhashable.key.algorithm) key of \(path.describe(unhashable)), and blocks the "
          + "connection there", hint: "use a chain whose keys are all RSA 2048, 3072 or 4096, P-256 or P-384")
      return pins.addingValues(to: finding, lists: pins.lists, paths: [path])
    }
    // If each list matches some path, though never the same one, they are all to blame.
    let unmet = pins.unmetLists
    let blamed = unmet.isEmpty ? pins.lists : unmet
    var message = "none of the \(blamed.map(\.name).listed("or")) matches a key on a valid path"
    if pins.lists.count > unmet.count { message += ", and one leaf pin and one CA pin both have to" }
    if blamed.first?.scope == .ca, pins.paths.allSatisfy(\.issuers.isEmpty) {
      message += "; the certificate is its own anchor, and a CA pin never matches a leaf"
    }
    if let stray = pins.pinnedCertificateOffThePaths(of: blamed) {
      message += "; \(stray.name.quoted) is pinned, but is on no path that the device would accept"
    }
    let hint =
      "for apps already shipped, serve a certificate that matches one of their pins; for the next release, pin "
      + recommendKey(for: blamed.first?.scope ?? .ca, pins)
    return pins.addingValues(to: mismatch.finding(message, hint: hint), lists: blamed, paths: pins.paths)
  }

  private static func checkOtherPaths(_ pins: PinAssessment) -> Finding? {
    guard let matching = pins.satisfyingPaths.first,
      let failing = (pins.paths + pins.assessment.pathsOffDevice).first(where: { !pins.matches($0) })
    else { return nil }
    let takesFailingPath = pins.matcher.match(choosingFrom: pins.paths.map(\.validatedPath)) == .mismatch
    var consequence = "; the app depends on a cross-sign staying"
    if takesFailingPath {
      consequence =
        ", which \(pins.profile.platform.displayName) \(pins.profile.appliesATS ? "is likely to take" : "takes")"
    } else if pins.satisfyingPaths.allSatisfy({ !pins.chain.fetched(on: $0).isEmpty }) {
      consequence = "; the server does not send the first, so the app fails whenever a device cannot fetch it"
    }
    let root = pins.profile.roots.nearestRoot(on: failing)
    let finding = pathDependent.finding(
      "the pins match the path to \(matching.anchor.name.quoted), but not the path to \(failing.anchor.name.quoted)"
        + consequence, hint: "also pin \(root.name.quoted): \(root.pin)", severity: takesFailingPath ? .error : .warning
    )
    return pins.addingValues(to: finding, lists: pins.lists, paths: [failing])
  }

  private static func checkFragility(_ pins: PinAssessment) -> Finding? {
    let roots = pins.profile.roots
    guard let list = pins.lists.first(where: { $0.scope != .leaf }), let path = pins.satisfyingPaths.first,
      pins.satisfyingPaths.allSatisfy({ $0.trust != .private })
    else { return nil }
    let matched = pins.satisfyingPaths.flatMap { list.list.matchingKeys(on: $0.validatedPath) }
    guard !matched.contains(where: { $0 == pins.chain.leaf.pin || roots.isRoot($0) }),
      let intermediate = path.issuers.first(where: { matched.contains($0.pin) })
    else { return nil }
    var message =
      "the pins hold only through the intermediate \(intermediate.name.quoted), which the CA may change at any renewal"
    if let warning = roots.randomIntermediateWarning(under: roots.nearestRoot(on: path)) { message += "; \(warning)" }
    let entry = list.entries.first { $0.pin == intermediate.pin }
    return fragile.finding(message, hint: "pin \(recommendKey(for: .ca, pins))", at: entry?.location)
  }

  private static func recommendKey(for scope: PinKind, _ pins: PinAssessment) -> String {
    guard scope != .leaf, let path = pins.paths.first, !path.issuers.isEmpty else {
      let key = "the leaf key \(pins.chain.leaf.pin)"
      return pins.format.place(for: .leaf).map { "\(key), \($0)" } ?? key
    }
    let root = pins.profile.roots.nearestRoot(on: path)
    return "the root \(pins.profile.roots.name(of: root).quoted): \(root.pin)"
  }
}

extension Rule.ValueHeadings {
  fileprivate static let pinnedAndServed: Self = Self(expected: "pinned", observed: "served")
}
