import PinwatchConfig
import PinwatchEvidence
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

/// Has each config and each host of a plan judged, and puts the results together as one report. It does no I/O.
struct CheckJudge {
  private struct VerdictKey: Hashable {
    let file: String?
    let target: Target
  }

  let plan: CheckPlan
  let evidence: CollectedEvidence
  let context: JudgingContext

  func report(under policy: FindingPolicy) -> CheckReport {
    var report = CheckReport()
    var hostReports: [HostReport] = []
    let configsByFile = Dictionary(grouping: plan.configs.map(\.app), by: \.file)
    let pinnedSomewhere = plan.hostsExpectedToBePinned.filter { host in
      plan.assignments.contains { $0.config.app.hasEntry(for: host) }
    }

    for assignment in plan.assignments {
      let config = assignment.config
      let own = selectEvidence(
        for: assignment, sameFile: configsByFile[config.app.file] ?? [], pinnedSomewhere: pinnedSomewhere)
      let judgement = ConfigJudge(config: config, evidence: own, context: context).judge()
      var verdicts = judgement.mergedVerdicts
      var findings = judgement.findings(under: policy)
      // Under a kill switch the verdicts are today's, and the findings are those of the day on which it expires.
      if let suspension = config.suspension(at: context.time) {
        let today = ConfigJudge(config: suspension.config, evidence: own, context: context).judge().mergedVerdicts
        verdicts = zip(verdicts, today).map { $0.outcome == .connects ? $0 : $1 }
        findings = findings.map { UpdateRules.postponing($0, until: suspension.end) }
      }
      report.verdicts += verdicts
      report.findings += findings + judgeUpdating(of: assignment, under: policy)
      if judgement.isRefused { report.refusedConfigs.append(config.app.file) }

      let clients = context.profiles.clients(of: config)
      report.configs.append(KeyReporter(roots: clients.first?.roots ?? context.profiles.roots).report(config.app))
      hostReports += describe(own.hosts, for: clients, of: config.app)
    }

    let withoutConfig = context.profiles.withoutConfig
    let judges = withoutConfig.map { DeviceJudge(clients: $0, transparency: evidence.transparency, context: context) }
    func add(_ judgements: [HostJudgement], at target: Target) {
      report.verdicts.append(MergedVerdict(of: judgements.map(\.verdict), config: nil, target: target))
      report.findings += [Finding](merging: judgements.map { ($0.verdict.client, policy.apply(to: $0.findings)) })
    }
    let hosts = plan.targetsWithoutConfig.map { evidence.hosts[plan.requestWithoutConfig(for: $0)] }
    for (target, host) in zip(plan.targetsWithoutConfig, hosts) {
      add(judges.map { $0.judgeWithoutConfig(target, evidence: host) }, at: target)
    }
    hostReports += describe(hosts.compactMap { $0 }, for: withoutConfig, of: nil)
    for target in plan.plainHTTPTargets where plan.assignments.isEmpty {
      add(judges.map { $0.judgePlainHTTP(target, in: nil) }, at: target)
    }

    let served = hostReports.flatMap(\.endpoints).flatMap { ($0.primary?.served ?? []) + ($0.alternate?.served ?? []) }
    report.findings += policy.apply(
      to: CopyDrift.check(plan.configs.filter { $0.reference == nil }.map(\.app))
        + WholeCertificateRules.check(plan.certificates, served: served, at: context.time))

    report.apps = plan.apps
    report.hosts = mergeByTarget(hostReports)
    report.verdicts = mergeByFile(report.verdicts)
    report.findings = report.findings.map { $0.with { $0.marks = Finding.Marks() } }.uniqued()
    report.omissions = omissions
    let remarks = DeviceRemarks(configs: plan.configs, verdicts: report.verdicts, profiles: context.profiles)
    report.notices = notices + remarks.notices
    report.notes = LogListRules.notes(on: evidence.transparency, at: context.time) + remarks.notes
    report.logList = evidence.transparency.reportOfList(at: context.time)
    report.skipped = policy.skipped
    report.trustStore = context.profiles.roots.store.name
    report.usesDeviceStores = context.profiles.roots.store.followsDevices
    report.time = context.time
    return report
  }

  /// Whether an app would accept the config as an update, and whether any update could mend its pins.
  private func judgeUpdating(of assignment: CheckPlan.Assignment, under policy: FindingPolicy) -> [Finding] {
    let config = assignment.config
    let findings =
      UpdateRules.check(config.app, settings: context.settings)
      + SystemPinRules.check(config, among: plan.configs.map(\.app), targets: assignment.targets, at: context.time)
    return findings.isEmpty ? [] : policy.addingWaivers(of: config.app).apply(to: findings)
  }

  private func describe(_ hosts: [HostEvidence], for clients: [ClientRange], of app: AppConfig?) -> [HostReport] {
    let reporter = HostReporter(clients: clients, of: app, transparency: evidence.transparency, context: context)
    return reporter.map { hosts.parallelMap($0.report) } ?? []
  }

  private var omissions: [Omission] {
    let leftOut = plan.requests.filter { evidence.hosts[$0] == nil }.map(\.target).uniqued()
    return plan.omissions + evidence.unusedOverrides
      + leftOut.map { Omission(.host, $0.description, reason: "the run is offline") }
  }

  private var notices: [String] {
    let unpinned = plan.targetsWithoutConfig
    guard !unpinned.isEmpty else { return [] }
    return ["no pins were checked for \(describe(unpinned)): no pin-set covers \(unpinned.count == 1 ? "it" : "them")"]
  }

  /// - Parameter pinnedSomewhere: The expected hosts for which some config has an entry.
  private func selectEvidence(for assignment: CheckPlan.Assignment, sameFile: [AppConfig], pinnedSomewhere: Set<Host>)
    -> ConfigEvidence
  {
    let config = assignment.config
    var selected = ConfigEvidence()
    selected.transparency = evidence.transparency
    selected.issuancePolicies = evidence.issuancePolicies
    selected.plainHTTPTargets = plan.plainHTTPTargets
    selected.siblings = sameFile.filter { $0.format != config.app.format }
    for target in assignment.targets {
      if let host = evidence.hosts[config.request(for: target)] {
        selected.hosts.append(host)
      } else {
        selected.leftOut.append(target)
      }
      if let request = config.requestWithoutException(for: target) {
        selected.hostsWithoutExceptions.append(ifAny: evidence.hosts[request])
      }
      guard plan.hostsExpectedToBePinned.contains(target.host) else { continue }
      // One Info.plist can pin some hosts itself and others through TrustKit.
      let isLeftToSibling =
        !config.app.hasEntry(for: target.host) && sameFile.contains { $0.hasEntry(for: target.host) }
      guard !isLeftToSibling else { continue }
      selected.expectedHosts.append(
        ConfigEvidence.ExpectedHost(target: target, isPinnedElsewhere: pinnedSomewhere.contains(target.host)))
    }
    return selected
  }

  /// Configs with different anchors or offers can see one host differently, and each view is shown once.
  private func mergeByTarget(_ reports: [HostReport]) -> [HostReport] {
    var endpoints: [Target: [EndpointReport]] = [:]
    for report in reports {
      endpoints[report.target] = endpoints[report.target].map { ($0 + report.endpoints).uniqued() } ?? report.endpoints
    }
    return plan.targets.compactMap { target in
      endpoints[target].map { HostReport(target: target, endpoints: $0) }
    }
  }

  /// One verdict for each file and host.
  private func mergeByFile(_ verdicts: [MergedVerdict]) -> [MergedVerdict] {
    let filesByRelease = Dictionary(grouping: verdicts.uniqued(by: \.config), by: \.release)
    var merged: [MergedVerdict] = []
    var positions: [VerdictKey: Int] = [:]
    for var verdict in verdicts {
      let key = VerdictKey(file: verdict.config, target: verdict.target)
      if let position = positions[key] {
        merged[position].merge(verdict)
      } else {
        verdict.sharesReleaseName = filesByRelease[verdict.release, default: []].count > 1
        positions[key] = merged.count
        merged.append(verdict)
      }
    }
    return merged
  }

  private func describe(_ targets: [Target]) -> String {
    targets.count > 3 ? targets.count.counted("host") : targets.map(\.description).listed()
  }
}
