import PinwatchConfig
import PinwatchCore
import PinwatchEvidence
import PinwatchModel
import PinwatchSupport

/// Establishes the baselines of a run. Hosts under the same domains share one copy of their pins.
package struct BaselineBuilder {
  /// The entries of one config that one platform consults.
  struct GoverningDomains: Hashable {
    let origin: Location
    let format: ConfigFormat
    let platform: Platform
    let domains: [Int]
  }

  private let context: JudgingContext
  private let requirementsByKey: Memo<GoverningDomains, PinRequirements> = Memo()

  package init(context: JudgingContext) {
    self.context = context
  }

  /// Nil if there is nothing to rehearse from: no chain with a path, or pins that fail today.
  /// - Parameters:
  ///   - configs: Those of one file, all of which have to hold.
  ///   - pinsMayFail: True for a move to a named CA, which may be the way out of a lock-out.
  package func establish(for configs: [LoadedConfig], evidence: HostEvidence, pinsMayFail: Bool = false)
    -> RehearsalBaseline?
  {
    var connections: [RehearsalBaseline.Connection] = []
    for config in configs {
      for clients in context.profiles.clients(of: config) {
        let requirements = requirements(of: config, for: evidence.target.host, on: clients.platform)
        guard config.app.syntaxError == nil, !requirements.hasUnresolvedValues,
          let own = connect(clients, to: evidence, under: requirements, pinsMayFail: pinsMayFail)
        else { return nil }
        connections += own
      }
    }
    guard let config = configs.first, !connections.isEmpty else { return nil }
    let roots = context.profiles.roots.addingAnchors(of: config)
    let domains = configs.flatMap { config in
      config.app.platforms.map { key(of: config, for: evidence.target.host, on: $0) }
    }
    return RehearsalBaseline(
      config: config, evidence: evidence, roots: roots, connections: connections, governingDomains: domains)
  }

  /// Nil if some version that decides cannot connect today. A version that fails only before an update is left out.
  private func connect(
    _ clients: ClientRange, to evidence: HostEvidence, under requirements: PinRequirements, pinsMayFail: Bool
  )
    -> [RehearsalBaseline.Connection]?
  {
    var connections: [RehearsalBaseline.Connection] = []
    var failing: Set<Int> = []
    for group in clients.groups(at: evidence) where clients.decides(group) {
      let profile = group.profile
      guard !profile.build.device.isOlderThanKnown || group.members.count == clients.versions.builds.count else {
        continue
      }
      let own = profile.enforcesPins ? requirements : requirements.withoutPins
      let replies = evidence.replies(to: profile.offer(given: evidence.offer))
      for served in zip(replies, evidence.endpoints).compactMap({ $0.answer ?? $1.primaryAnswer }) {
        let chain = context.assessor.assess(served, for: profile)
        let pins = PinAssessment(
          lists: own.enforced, format: own.format, chain: served.chain, assessment: chain, profile: profile)
        guard chain.blockingFinding == nil, pins.isSatisfied || pinsMayFail else {
          failing.formUnion(group.members)
          continue
        }
        connections.append(
          RehearsalBaseline.Connection(
            clients: clients, lists: own.enforced, paths: pins.paths, ownAnchors: own.ownAnchors))
      }
    }
    return clients.versions.wholeDevices(in: failing).contains(where: clients.versions.decides) ? nil : connections
  }

  private func requirements(of config: LoadedConfig, for host: Host, on platform: Platform) -> PinRequirements {
    requirementsByKey.value(for: key(of: config, for: host, on: platform)) {
      config.requirements(for: host, on: platform, at: context.time)
    }
  }

  private func key(of config: LoadedConfig, for host: Host, on platform: Platform) -> GoverningDomains {
    let app = config.app
    return GoverningDomains(
      origin: app.origin, format: app.format, platform: platform,
      domains: app.policy.indicesOfDomains(governing: host.wireName, on: platform))
  }
}
