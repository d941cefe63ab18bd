import PinwatchCT
import PinwatchKit
import PinwatchModel
import PinwatchNet
import PinwatchRules
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The hosts and configs that a run checks, or why they could not be read.
package struct MonitorInputs {
  /// The searches of the logs that the inputs call for.
  struct Searches {
    let queries: [LogQuery]
    fileprivate var search: LogSearch

    mutating func run(_ query: LogQuery, at source: SearchSource) async -> SearchReport {
      await search.run(query, sources: [source])
    }
  }

  private let job: Result<CheckJob, PinwatchError>
  let options: RunOptions
  /// Alerts have to go out even if nothing could be read.
  package let network: NetworkSettings

  /// Inputs that a running monitor can no longer read, or that leave it no host to watch, are an outage, which the run
  /// goes on to record. On a first run they are more likely a typo, and this throws.
  /// - Parameter inputs: It may read files too, such as a list of hosts.
  package static func read(_ inputs: () throws(PinwatchError) -> CheckInputs, options: RunOptions, isFirstRun: Bool)
    throws(PinwatchError) -> MonitorInputs
  {
    do throws(PinwatchError) {
      let job = try CheckJob.prepare(inputs(), options: options, toleratesUnreadable: true)
      // A chain that fits no host is a likelier typo still, and the check itself says which host was meant.
      let leavesChainsToCheck = isFirstRun && !options.chains.isEmpty
      if job.reach.targets.isEmpty, !leavesChainsToCheck { throw explainIdleness(of: job) }
      return MonitorInputs(job: .success(job), options: options, network: job.context.network)
    } catch {
      guard error.code == .badInput, !isFirstRun else { throw error }
      return MonitorInputs(job: .failure(error), options: options, network: try options.resolveNetworkSettings())
    }
  }

  /// Why nothing can be checked, if that is so.
  var failure: PinwatchError? {
    guard case .failure(let error) = job else { return nil }
    return error
  }

  /// A sentence for each input that is given and is not watched.
  var omissions: [String] {
    guard case .success(let job) = job else { return [] }
    let reach = job.reach
    return reach.notes + reach.configsWithoutHosts.map { "\($0) names no host, so none is watched for it" }
      + reach.targetsLeftOut.map { "\($0) is not watched: the run is offline, and has no --chain for it" }
      + reach.unverifiedUpdates.map { "the signature of \($0) is not checked: give the app's keys with --public-key" }
  }

  /// Why the run would not search the logs, whichever service it were given.
  package var obstacleToSearching: String? {
    guard case .success(let job) = job else { return nil }
    if network.isOffline { return "the run is offline" }
    if !job.context.checksCT { return "--skip ct turns the search off" }
    return job.plan.logQueries(at: job.context.time).isEmpty ? "no host has a name that a public CA would log" : nil
  }

  /// The report of `check`, with a finding for whatever could not be read.
  func check() async throws(PinwatchError) -> CheckReport {
    switch job {
    case .success(let job):
      var report = try await job.run()
      report.findings += job.unreadable.map { UnreadConfigRules.report($0.error, reading: $0.path) }
      return report
    case .failure(let error):
      var report = CheckReport()
      report.time = options.rules.time
      report.findings = [UnreadConfigRules.report(error, reading: nil)]
      return report
    }
  }

  /// Nil if the run is not to search the logs.
  func searches(at time: Date) throws(PinwatchError) -> Searches? {
    guard case .success(let job) = job, !network.isOffline, job.context.checksCT else { return nil }
    let search = try LogSearch(configs: job.plan.configs, issuers: [], context: job.context)
    return Searches(queries: job.plan.logQueries(at: time), search: search)
  }

  private static func explainIdleness(of job: CheckJob) -> PinwatchError {
    // The hosts may well be in the file that cannot be read.
    if let unreadable = job.unreadable.first { return unreadable.error }
    let reach = job.reach
    if let damage = reach.damagedUpdate { return damage }
    guard reach.targetsLeftOut.isEmpty else {
      return PinwatchError(
        .badInput, "there is no host to watch: the run is offline, which leaves out every host",
        hint: "drop --offline and --skip net, or give a chain with --chain HOST=FILE")
    }
    let files = reach.configsWithoutHosts
    return PinwatchError(
      .badInput, "there is no host to watch: none is named in \(files.isEmpty ? "the inputs" : files.listed("or"))",
      hint: "restore the pinned domains, or name the hosts after the config")
  }
}
