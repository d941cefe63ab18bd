import PinwatchConfig
import PinwatchCore
import PinwatchEvidence
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

/// One host's pins beside one assessed chain. The comparing itself is the core's `PinMatcher`.
struct PinAssessment {
  let lists: [ConfiguredPinList]
  /// The format of the file that the lists are from.
  let format: ConfigFormat
  let chain: Chain
  let assessment: ChainAssessment
  let profile: ClientProfile
  let matcher: PinMatcher
  /// Those that the client's pins are compared with.
  let paths: [CertificatePath]
  /// The paths on which the client would accept the pins. With no pins, that is all of them.
  private(set) var satisfyingPaths: [CertificatePath] = []

  init(
    lists: [ConfiguredPinList], format: ConfigFormat, chain: Chain, assessment: ChainAssessment, profile: ClientProfile
  ) {
    self.format = format
    self.lists = lists
    self.chain = chain
    self.assessment = assessment
    self.profile = profile
    matcher = lists.matcher(on: profile.platform)
    // The evidence is shared, so it can hold issuers that were fetched for another client's sake.
    let served = assessment.paths.filter { chain.fetched(on: $0).isEmpty }
    paths = profile.fetchesIssuersForPins || served.isEmpty ? assessment.paths : served
    satisfyingPaths = paths.filter { matches($0) && unhashableCertificate(on: $0) == nil }
  }

  var isSatisfied: Bool { !satisfyingPaths.isEmpty }

  /// A chain to a root whose key is not at hand, and which would turn the outcome round if it is a path.
  var unfinishedPathThatCouldDecide: UnfinishedPath? {
    guard !assessment.unfinishedPaths.isEmpty else { return nil }
    let known = paths.map(\.validatedPath)
    let fails = matcher.match(choosingFrom: known) == .mismatch
    return assessment.unfinishedPaths.first { unfinished in
      (matcher.match(choosingFrom: [unfinished.presumedPath] + known) == .mismatch) != fails
    }
  }

  /// The lists that match on no path.
  var unmetLists: [ConfiguredPinList] {
    lists.filter { list in paths.allSatisfy { list.list.matchingKeys(on: $0.validatedPath).isEmpty } }
  }

  /// The names of the pinned keys on the first path that satisfies the pins.
  var matchedKeyNames: [String] {
    guard let path = satisfyingPaths.first else { return [] }
    let keys = pinnedKeys(on: path)
    return path.certificates.filter { keys.contains($0.pin) }.map { certificate in
      certificate == path.leaf ? "the leaf key" : profile.roots.name(of: certificate)
    }
  }

  func matches(_ path: CertificatePath) -> Bool { matcher.match(path.validatedPath) != .mismatch }

  /// TrustKit walks down from the root, and gives up at a key that it cannot hash before it has found a match.
  func unhashableCertificate(on path: CertificatePath) -> Certificate? {
    guard profile.hashesOnlyCommonKeys, !lists.isEmpty else { return nil }
    let keys = pinnedKeys(on: path)
    for certificate in path.certificates.reversed() {
      if !profile.canHash(certificate.key.algorithm) { return certificate }
      if keys.contains(certificate.pin) { return nil }
    }
    return nil
  }

  /// A certificate that is pinned and at hand, which a reader might expect to match.
  func pinnedCertificateOffThePaths(of lists: [ConfiguredPinList]) -> Certificate? {
    let onPaths = Set(paths.flatMap(\.pins))
    return chain.certificates.first { certificate in
      !onPaths.contains(certificate.pin) && lists.contains { $0.list.contains(certificate.pin) }
    }
  }

  /// Shows the pins beside the keys that they were compared with.
  func addingValues(to finding: Finding, lists: [ConfiguredPinList], paths: [CertificatePath]) -> Finding {
    var finding = finding
    finding.location = lists.first?.domain.location
    finding.expected = lists.flatMap { $0.entries.prefix(Limits.pinsShown) }.uniqued(by: \.text).map { entry in
      let name = entry.pin.flatMap(profile.roots.name(ofCA:)) ?? entry.label
      return Finding.Value(entry.text, label: entry.kind.rawValue + (name.map { " \($0)" } ?? ""))
    }
    let keys = KeyReporter(roots: profile.roots).report(paths.flatMap(\.certificates), in: chain)
    finding.observed = keys.uniqued(by: \.pin).map { key in
      Finding.Value(key.pin, label: "\(key.role) \(key.name)" + (key.origin == .served ? "" : " (not sent)"))
    }
    return finding
  }

  private func pinnedKeys(on path: CertificatePath) -> [Pin] {
    let validatedPath = path.validatedPath
    return lists.flatMap { $0.list.matchingKeys(on: validatedPath) }
  }
}
