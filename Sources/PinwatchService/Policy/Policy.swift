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
    var prefix: [[UInt8]] = []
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

  let fallback: Rule
  /// The most specific first.
  let routes: [Rule]

  init(fallback: Rule, routes: [Rule] = []) {
    self.fallback = fallback
    self.routes = routes.sorted { ($0.prefix.count, $0.method?.count ?? 0) > ($1.prefix.count, $1.method?.count ?? 0) }
  }

  /// Where a request could be for several routes, it has to satisfy them all. With no target, it could be for any.
  func rule(on visitor: Visitor, method: String?, target: String?) -> Ruling {
    let rules = routes.isEmpty ? [fallback] : target.map { findRules(for: method, target: $0) } ?? [fallback] + routes
    let rulings = rules.map {
      Ruling(route: $0.name, isEnforced: $0.mode == .enforce, refusal: $0.refusal(of: visitor))
    }
    let refusing = rulings.filter { $0.refusal != nil }
    return refusing.first(where: \.isEnforced) ?? refusing.first ?? rulings[0]
  }

  /// Backends differ in how they read `/a/../b`, `/%62`, `//b`, `/b;x`, `/b#x` and `/B`, so each reading gets its rule.
  private func findRules(for method: String?, target: String) -> [Rule] {
    let paths = ["?#", "?"].map { ends in Array(target.utf8.prefix { !ends.utf8.contains($0) }) }.uniqued()
    // A server answers HEAD with the code for GET.
    let methods = method?.uppercased() == "HEAD" ? ["HEAD", "GET"] : [method?.uppercased()]
    let candidates = routes.filter { $0.method == nil || methods.contains($0.method) }
    return paths.flatMap(Self.readings).uniqued().flatMap { reading in
      let exact = candidates.first { reading.starts(with: $0.prefix) }
      let inAnyCase = candidates.first {
        reading.starts(with: $0.prefix) { $0.text.lowercased() == $1.text.lowercased() }
      }
      return [exact ?? fallback, inAnyCase ?? fallback]
    }
  }

  /// The path's segments with its dots resolved, with only its escapes undone, and as they were written.
  private static func readings(of path: [UInt8]) -> [[[UInt8]]] {
    let literal = path.dropFirst().split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).map(Array.init)
    let decoded = segments(ofDecoded: path)
    var resolved: [[UInt8]] = []
    for segment in decoded where segment != Array(".".utf8) {
      if segment == Array("..".utf8) { _ = resolved.popLast() } else { resolved.append(segment) }
    }
    return [resolved, decoded, literal]
  }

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
