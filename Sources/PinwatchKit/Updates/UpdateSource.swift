import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchRules
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A pin-set, cut down to what an update carries. The hosts are judged under this, and the update is made from it.
struct UpdateSource {
  let config: LoadedConfig
  /// What the pin-set says and the update does not.
  let notices: [String]

  static func load(_ inputs: CheckInputs) throws(PinwatchError) -> UpdateSource {
    let configs = try ConfigLoader.load(inputs.configPaths)
    let pinSets = configs.filter { $0.app.format == .pinSet }
    guard var config = pinSets.first, pinSets.count == 1, configs.count == 1 else {
      throw PinwatchError(
        .misuse, "update sign takes one pin-set, and nothing else that holds pins",
        hint: pinSets.isEmpty
          ? "name one; `pinwatch export FILE --to pinset` makes one from another config"
          : "name only \(pinSets.map(\.app.file).listed("or"))")
    }
    if let reference = try inputs.loadReference() { config = config.against(reference) }

    let written = config.app
    var domains = written.domains
    for index in domains.indices {
      domains[index].isEnforced = true
      domains[index].expiry = nil
      domains[index].emptyLists = []
    }
    config.app = written.replacing(domains: domains)
    config.app.platforms = [.pinwatch]
    config.app.waivers = []
    // The update can be mended, and reaches users, whatever has become of the release.
    config.app.release?.isShipped = false
    config.app.release?.supportedUntil = nil
    return UpdateSource(config: config, notices: describeLosses(of: written))
  }

  /// Holds all that the config does, unless `UpdateGateRules` finds an obstacle.
  var domains: [PinUpdate.Domain] {
    config.app.domains.compactMap { domain in
      let entries = domain.pins.compactMap { entry in entry.pin.map { PinUpdate.Entry(pin: $0, kind: entry.kind) } }
      return domain.host.map {
        PinUpdate.Domain(name: $0.wireName, includeSubdomains: domain.includeSubdomains, entries: entries)
      }
    }
  }

  /// A host that the update leaves unpinned cannot be locked out by it, and so is checked only if it is named.
  func plan(naming targets: [Target], at time: Date) throws(PinwatchError) -> CheckPlan {
    // Given the run's devices, the plan would judge a pin-set for Android too.
    let whole = try CheckPlan.make(configs: [config], targets: targets, at: time)
    guard targets.isEmpty else { return whole }

    let pinned = whole.targets.filter { config.app.pins($0.host) }
    let unpinned = whole.targets.filter { !config.app.pins($0.host) }
    return CheckPlan(
      assignments: [CheckPlan.Assignment(config: config, targets: pinned)], targetsWithoutConfig: [],
      hostsExpectedToBePinned: whole.hostsExpectedToBePinned,
      omissions: whole.omissions
        + unpinned.map { Omission(.host, $0.description, reason: "the update has no pins there") })
  }

  private static func describeLosses(of pinSet: AppConfig) -> [String] {
    let pinned = pinSet.domains.filter(\.isPinned)
    let reportOnly = pinned.filter { !$0.isEnforced }.map(\.name)
    let expiring = pinned.filter { $0.expiry != nil }.map(\.name)

    var notices: [String] = []
    if !reportOnly.isEmpty {
      notices.append("an update has one mode for all its domains, so \(reportOnly.listed()) will not be report-only")
    }
    if !expiring.isEmpty {
      notices.append("an update's pins never expire, so \"expires\" is lost for \(expiring.listed())")
    }
    if !pinSet.waivers.isEmpty { notices.append("the pin-set's waivers do not apply to an update") }
    return notices
  }
}
