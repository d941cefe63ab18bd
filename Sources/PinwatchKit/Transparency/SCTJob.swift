import PinwatchConfig
import PinwatchEvidence
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

/// `pinwatch ct show` and `ct prove`: a check that keeps to the SCTs, and to whatever keeps them from being judged.
package enum SCTJob {
  package static func show(_ inputs: [Input], options: RunOptions) async throws(PinwatchError) -> SCTInspection {
    let job = try prepare(inputs, options: options)
    return SCTInspection(check: judge(try await job.collectEvidence(logList: .ifAtHand), for: job))
  }

  package static func prove(_ inputs: [Input], options: RunOptions) async throws(PinwatchError) -> SCTInspection {
    let job = try prepare(inputs, options: options)
    let evidence = try await job.collectEvidence(logList: .always)
    var report = judge(evidence, for: job)
    // Whether the SCTs are enough is for `show`. Here the question is whether they were honoured.
    let aboutPolicy = [CTPolicyRules.policy, CTPolicyRules.publishedPolicy]
    report.findings = report.findings.map { aboutPolicy.contains($0.rule) ? $0.with { $0.severity = .note } : $0 }

    guard evidence.transparency.loadedList != nil else {
      report.findings.append(ifAny: LogListRules.checkList(in: evidence.transparency, at: job.context.time))
      report.findings = report.findings.uniqued()
      return SCTInspection(check: report)
    }
    for index in report.hosts.indices {
      let target = report.hosts[index].target
      let chains = evidence.hosts.values.filter { $0.target == target }.flatMap(\.endpoints).flatMap(\.answers)
      let proofs = await InclusionProofs.request(for: chains.map(evidence.transparency.scts), context: job.context)
      report.findings += job.context.policy.apply(to: proofs.findings).map { $0.about(target) }
      report.hosts[index].updateChains(proofs.record)
    }
    return SCTInspection(check: report)
  }

  /// An input is a host, a config (for its hosts), or one file that holds a leaf and its issuer.
  private static func prepare(_ inputs: [Input], options: RunOptions) throws(PinwatchError) -> CheckJob {
    var configPaths: [String] = []
    var chains: [ChainOverride] = []
    for path in inputs.compactMap(\.path) {
      if path != Files.standardInput, try ConfigReader.configs(at: path) != nil {
        configPaths.append(path)
        continue
      }
      guard inputs.count == 1 else {
        throw PinwatchError(.misuse, "a certificate file has to be the only input", hint: "run it once for each")
      }
      let file = try KeyFile(at: path, password: options.password)
      chains.append(try ChainOverride(standalone: file.certificates, file: Files.location(of: path).file))
    }
    let context = try RunContext.prepare(options, extraChains: chains)
    try context.requireCT()
    let targets = inputs.compactMap(\.target) + chains.compactMap(\.target)
    let loaded = try ConfigLoader.read(configPaths)
    var plan = try CheckPlan.make(configs: loaded.configs, targets: targets, at: context.time)
    plan.omissions += loaded.omissions
    return CheckJob(plan: plan, context: context)
  }

  private static func judge(_ evidence: CollectedEvidence, for job: CheckJob) -> CheckReport {
    let judge = CheckJudge(plan: job.plan, evidence: evidence, context: job.context.judging)
    var report = judge.report(under: job.context.policy)
    report.findings = report.findings.filter(bearsOnSCTs)
    if report.hosts.isEmpty { report.findings.append(ifAny: EmptyRunRules.report(nothing: "checked", in: report)) }
    report.notices = []
    report.failOnWarning = job.context.options.failsOnWarning
    return report
  }

  private static func bearsOnSCTs(_ finding: Finding) -> Bool {
    switch finding.rule.group {
    case .ct, .net: true
    case .chain: finding.severity != .warning
    case .cert, .ats, .pin, .config, .update, .app, .privacy, .monitor, .attest: false
    }
  }
}
