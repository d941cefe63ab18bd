import PinwatchModel
import PinwatchNet
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One run, ready to work: the files that it names are read, and its clock is fixed. What it fetches and assesses is remembered for as
/// long as it lives, so a program that runs for long makes a new one for each job.
package struct RunContext: Sendable {
  package let options: RunOptions
  package let policy: FindingPolicy
  package let judging: JudgingContext
  package let collector: EvidenceCollector

  package var time: Date { judging.time }
  package var network: NetworkSettings { collector.network }
  var roots: RootDirectory { judging.profiles.roots }

  /// False under `--skip ct`, which turns the whole check off.
  package var checksCT: Bool { judging.profiles.ctVendor != nil }

  /// Reads the files that the options name.
  /// - Parameters:
  ///   - usesNetwork: False for a job that opens no connection.
  ///   - extraChains: Chains that the job has read for itself.
  package static func prepare(
    _ options: RunOptions, usesNetwork: Bool = true, extraChains: [ChainOverride] = []
  ) throws(PinwatchError) -> RunContext {
    var options = options
    options.rules.updateKeys = try options.loadUpdateKeys()
    let policy = try FindingPolicy(skipping: options.skipped, at: options.rules.time)
    let roots = RootDirectory(store: try options.loadTrustStore())
    let network = try options.resolveNetworkSettings(usesNetwork: usesNetwork)
    var chains = extraChains
    for file in options.chains {
      let certificates = try KeyFile.certificates(at: file.path, password: options.password)
      chains.append(try ChainOverride(pattern: file.pattern, file: file.path, certificates: certificates))
    }
    return RunContext(options: options, policy: policy, roots: roots, network: network, chains: chains)
  }

  package init(
    options: RunOptions, policy: FindingPolicy, roots: RootDirectory, network: NetworkSettings, chains: [ChainOverride]
  ) {
    self.options = options
    self.policy = policy
    let ctVendor = policy.skips(group: .ct) ? nil : options.ctVendor
    let profiles = ClientProfiles(roots: roots, ctVendor: ctVendor, devices: options.devices)
    judging = JudgingContext(settings: options.rules, profiles: profiles)
    collector = EvidenceCollector(options: options, roots: roots, network: network, chains: chains)
  }

  /// For a job that is about CT and nothing else.
  func requireCT() throws(PinwatchError) {
    guard checksCT else {
      throw PinwatchError(.misuse, "--skip ct leaves this command nothing to do", hint: "drop it")
    }
  }
}
