import PinwatchConfig
import PinwatchModel
import PinwatchNet
import PinwatchRules
import PinwatchSupport

/// What a job is going to look at, which is known before it opens a connection.
package struct JobReach: Sendable {
  /// Each will be connected to, or has a file that stands in for it.
  package let targets: [Target]
  /// Those that an offline run has no chain for.
  package let targetsLeftOut: [Target]
  /// The files that name no host, and borrow none from another release.
  package let configsWithoutHosts: [String]
  /// Which inputs were left out, and why.
  package let notes: [String]
  /// The updates that no key was given for.
  package let unverifiedUpdates: [String]
  /// What is wrong with the first update that cannot be read at all.
  package let damagedUpdate: PinwatchError?
}

extension CheckJob {
  package var reach: JobReach {
    func isReached(_ target: Target) -> Bool {
      !context.network.isOffline || context.collector.chains.contains { $0.pattern.matches(target) }
    }
    let filesWithHosts = Set(plan.assignments.filter { !$0.targets.isEmpty }.map(\.config.app.file))
    let updates = plan.configs.map(\.app).filter { $0.format == .update }
    let minds = context.judging.settings.updateKeys.isEmpty && !context.policy.skips(UpdateRules.unverified)
    return JobReach(
      targets: plan.targets.filter(isReached), targetsLeftOut: plan.targets.filter { !isReached($0) },
      configsWithoutHosts: plan.configs.map(\.app.file).uniqued().filter { !filesWithHosts.contains($0) },
      notes: plan.omissions.flatMap { [$0].sentences() }, unverifiedUpdates: minds ? updates.map(\.file) : [],
      damagedUpdate: updates.compactMap(\.syntaxError).first)
  }
}
