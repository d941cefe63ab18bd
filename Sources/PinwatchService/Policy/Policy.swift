import PinwatchSupport

/// What each route of the guarded API demands.
struct Policy: Sendable {
  enum Mode: String, CaseIterable {
    case enforce, observe
  }

  struct Rule: Sendable {
    var name: String = "other routes"
    /// Nil for any.
    var method: String?
    /// The segments with which a path has to start.
    var prefix: [[UInt8]] = [] {
      didSet { foldedPrefix = Policy.folded(prefix) }
    }
    private(set) var foldedPrefix: [String] = []
    var mode: Mode
    var allowsUnsupported: Bool = false
    /// By App ID.
    var minimumVersions: [String: AppVersion] = [:]
  }

  struct Ruling {
    /// The rule's name.
    let route: String
    let isEnforced: Bool
    /// Why enforcing refuses the request, if it does.
    let refusal: Refusal?
  }

  /// Stands for the route of a request that could be for any.
  static let anyRoute: String = "unclear routes"

  let fallback: Rule
  /// The most specific first.
  let routes: [Rule]
  /// The share of installs that may enrol, since Apple limits how fast an app's installs can attest.
  let enrolPercent: Int

  init(fallback: Rule, routes: [Rule] = [], enrolPercent: Int = 100) {
    self.enrolPercent = enrolPercent
    self.fallback = fallback
    self.routes = routes.sorted { ($0.prefix.count, $0.method?.count ?? 0) > ($1.prefix.count, $1.method?.count ?? 0) }
  }

  /// Where a request could be for several routes, it has to satisfy them all.
  func rule(on visitor: Visitor, method: String?, target: String?) -> Ruling {
    let found = routes.isEmpty ? [fallback] : target.flatMap { findRules(for: method, target: $0) }
    let rulings = (found ?? [fallback] + routes).map { rule in
      Ruling(
        route: found == nil ? Self.anyRoute : rule.name, isEnforced: rule.mode == .enforce,
        refusal: rule.refusal(of: visitor))
    }
    let refusing = rulings.filter { $0.refusal != nil }
    return refusing.first(where: \.isEnforced) ?? refusing.first ?? rulings[0]
  }

  /// Backends differ in whether they read `/%62`, `/B`, `/b;x` and `/a//b` as plain paths. So this gives the rules from
  /// that of the loosest reading down to that of the literal one. Nil if the path could lead anywhere.
  private func findRules(for method: String?, target: String) -> [Rule]? {
    let path = Array(target.utf8.prefix { $0 != UInt8(ascii: "?") })
    let decoded = Self.segments(ofDecoded: path)
    let hasDots = decoded.contains { $0.elementsEqual(".".utf8) || $0.elementsEqual("..".utf8) }
    guard !hasDots, !path.starts(with: "//".utf8), !path.contains(where: "#\\".utf8.contains) else { return nil }
    // A server answers HEAD with the code for GET.
    let methods = method?.uppercased() == "HEAD" ? ["HEAD", "GET"] : [method?.uppercased()]
    let literal = path.dropFirst().split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).map(Array.init)
    let folded = Self.folded(decoded)
    var found: [Rule] = []
    for rule in routes
    where (rule.method == nil || methods.contains(rule.method)) && folded.starts(with: rule.foldedPrefix) {
      found.append(rule)
      if literal.starts(with: rule.prefix) { return found }
    }
    return found + [fallback]
  }

  private static func folded(_ segments: [[UInt8]]) -> [String] { segments.map { $0.text.lowercased() } }

  static func segments(ofDecoded path: [UInt8]) -> [[UInt8]] {
    path.decodingEscapes { _ in true }.split(whereSeparator: "/\\".utf8.contains)
      .map { Array($0.prefix { $0 != UInt8(ascii: ";") }) }.filter { !$0.isEmpty }
  }
}

extension Policy.Rule {
  fileprivate func refusal(of visitor: Visitor) -> Refusal? {
    switch visitor.proof {
    case .invalid(let refusal): return refusal
    case .missing: return Refusal(.rejected, "missing", "it has no token")
    case .unsupported where !allowsUnsupported:
      return Refusal(.rejected, "unsupported", "it says that it has no App Attest, which this route does not allow")
    case .unsupported, .verified:
      // A request that names no app has to meet the highest of the minimums.
      let minimum = visitor.appID.map { minimumVersions[$0] } ?? minimumVersions.values.max()
      guard let minimum, visitor.version.flatMap(AppVersion.init).map({ $0 < minimum }) != false else { return nil }
      return Refusal(.rejected, "version", "its app's version is below the minimum, or is not known")
    }
  }
}
