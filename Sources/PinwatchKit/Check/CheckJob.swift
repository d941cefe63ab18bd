import PinwatchConfig
import PinwatchModel
import PinwatchNet
import PinwatchRules
import PinwatchSupport

/// The main job, `pinwatch check`: read the configs, plan the probes, collect the evidence, and judge it.
package struct CheckJob: Sendable {
  package let plan: CheckPlan
  package let context: RunContext
  /// The configs that were left out because they could not be read.
  package private(set) var unreadable: [ConfigLoader.Failure] = []

  package init(plan: CheckPlan, context: RunContext) {
    self.plan = plan
    self.context = context
  }

  package static func run(_ inputs: CheckInputs, options: RunOptions) async throws(PinwatchError) -> CheckReport {
    let job = try prepare(inputs, options: options)
    var report = try await job.run()
    let judgedFiles = !report.configs.isEmpty && ![.pin, .config].allSatisfy(job.context.policy.skips(group:))
    if report.hosts.isEmpty, !judgedFiles {
      report.findings.append(ifAny: EmptyRunRules.report(nothing: "checked", in: report))
    }
    report.failOnWarning = options.failsOnWarning
    return report
  }

  /// Reads every file, and opens no connection yet.
  /// - Parameter toleratesUnreadable: Whether to go on without a config that cannot be read, as long as another can be.
  package static func prepare(_ inputs: CheckInputs, options: RunOptions, toleratesUnreadable: Bool = false)
    throws(PinwatchError) -> CheckJob
  {
    let context = try RunContext.prepare(options)
    let paths = try inputs.pathsToRead()
    let loaded =
      toleratesUnreadable
      ? try ConfigLoader.readWhatIsReadable(paths, options: options.project)
      : try ConfigLoader.read(paths, options: options.project)
    var configs = loaded.configs
    if let reference = try inputs.loadReference() { configs = configs.map { $0.against(reference) } }
    var targets = inputs.targets
    // In a repository whose apps name no host, a chain's own host is the one that the user has in mind.
    if targets.isEmpty, !loaded.apps.isEmpty, configs.allSatisfy(\.targets.isEmpty) {
      targets = options.chains.compactMap(\.pattern.onlyTarget)
    }
    var plan = try CheckPlan.make(
      configs: configs, targets: targets, plainHTTPTargets: inputs.plainHTTPTargets,
      configsWereNamed: inputs.configsWereNamed, devices: options.devices, at: context.time)
    plan.omissions += loaded.omissions
    if !configs.contains(where: { $0.app.format == .update }) {
      plan.omissions += options.updateKeys.map { Omission(.file, $0, reason: "no input is a signed update") }
    }
    plan.apps = loaded.apps
    plan.certificates = loaded.certificates
    var job = CheckJob(plan: plan, context: context)
    job.unreadable = loaded.failures
    return job
  }

  package func run() async throws(PinwatchError) -> CheckReport {
    var evidence = try await collectEvidence(logList: .onlyForPolicy)
    evidence.issuancePolicies = await CAACollector(context: context).collect(for: plan, given: evidence.hosts)
    return CheckJudge(plan: plan, evidence: evidence, context: context.judging).report(under: context.policy)
  }

  /// The chains of the plan's hosts, with every path that a client would find, and what each version is served.
  func collectChains(also extraRequests: [ProbeRequest] = []) async throws(PinwatchError) -> CollectedEvidence {
    var evidence = try await context.collector.collect(plan.requests + extraRequests)
    evidence.visitors = plan.visitors(in: context.judging)
    evidence.hosts = await FurtherPathFinder(context: context).complete(evidence.hosts, for: evidence.visitors)
    evidence.hosts = await FurtherHandshakes(context: context).complete(evidence.hosts, for: evidence.visitors)
    return evidence
  }

  func collectEvidence(logList need: LogListNeed) async throws(PinwatchError) -> CollectedEvidence {
    var evidence = try await collectChains(also: plan.requestsWithoutExceptions)
    let collector = TransparencyCollector(context: context, hosts: evidence.hosts, visitors: evidence.visitors)
    evidence.transparency = try await collector.collect(need: need)
    return evidence
  }
}
