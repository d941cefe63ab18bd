import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchSupport

/// What keeps `update sign` from signing. These go by the verdicts, so no skipped rule can open the gate.
package enum UpdateGateRules: RuleFamily {
  package static let rules: [Rule] = [lockout, unchecked]

  package static let lockout: Rule = Rule(
    id: "update.lockout", group: .update, scope: .config, effect: .none, severity: .error,
    summary: "The app would not connect under the update",
    explanation: "From `update sign`, where the rule that says why was skipped. It cannot be skipped itself.")
  package static let unchecked: Rule = Rule(
    id: "update.unchecked", group: .update, scope: .config, effect: .none, severity: .unknown,
    summary: "A host was not shown to pass the update's pins",
    explanation: """
      From `update sign`, for a pinned host that was left out, or whose verdict is open. It cannot be skipped.
      """)

  /// What an update has no way to say. To leave it out would unpin a host, or take away a backup.
  package static func findObstacles(in config: AppConfig) -> [Finding] {
    let findings = config.domains.flatMap { domain -> [Finding] in
      func obstacle(_ problem: String, hint: String, at location: Location) -> Finding {
        UpdateRules.malformed.finding("an update cannot hold \(problem)", hint: hint, at: location)
          .about(domain: domain.name)
      }

      guard let host = domain.host, HostName(normalising: host.name) == host.wireName else {
        let hint = "write a host's name, and use \"includeSubdomains\" in place of a wildcard"
        return [obstacle("the name \(domain.name.quoted)", hint: hint, at: domain.location)]
      }
      guard !domain.isPinned || !domain.pins.isEmpty else {
        let hint = "add pins, or write \"pinned\": false to leave it unpinned on purpose"
        return [obstacle("\(domain.name) as pinned, since it has no pins", hint: hint, at: domain.location)]
      }
      return domain.pins.filter { $0.pin == nil }.map { entry in
        obstacle(
          "\(entry.text.quoted), which is not a pin",
          hint: "for the cause, run: pinwatch check \(config.file) --offline",
          at: entry.location)
      }
    }
    return findings.map { $0.attributed(to: config.name) }
  }

  /// The pinned hosts that a run did not see connect. An entry that lists no hosts is tried by any that it governs.
  package static func findUnprovenTargets(of config: AppConfig, in report: CheckReport) -> [Target] {
    let judged = Set(report.verdicts.map(\.target))
    let triedDomains = Set(judged.flatMap { config.domains(governing: $0.host) }.map(\.name))
    let due = config.domains.filter { !$0.hosts.isEmpty || !triedDomains.contains($0.name) }.flatMap(\.targets)
    let leftOut = due.filter { !judged.contains($0) && config.domains(governing: $0.host).contains(where: \.isPinned) }
    return (report.verdicts.filter { $0.outcome == .unknown }.map(\.target) + leftOut).uniqued()
  }

  /// A finding for each such host that has none yet to stop the run.
  package static func explain(refused: [Target], unproven: [Target], of config: AppConfig, given findings: [Finding])
    -> [Finding]
  {
    let failed = Set(findings.filter { $0.severity == .error }.map(\.target))
    let open = Set(findings.filter { $0.severity == .unknown }.map(\.target))
    let lockouts = refused.filter { !failed.contains($0) }.map { target in
      lockout.finding(
        "the app would not connect to \(target) under this update", hint: "for the cause, run again without --skip"
      ).about(target)
    }
    let gaps = unproven.filter { !open.contains($0) }.map { target in
      unchecked.finding(
        "nothing shows that \(target) passes the update's pins",
        hint: "let this run connect to it, or give its chain with --chain \(target)=FILE"
      ).about(target)
    }
    return (lockouts + gaps).map { $0.attributed(to: config.name) }
  }
}
