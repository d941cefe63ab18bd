import PinwatchConfig
import PinwatchCore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension LoadedConfig {
  /// For an update in the mode `report` or `off`: the config as a device applies it for now, and when that ends.
  package func suspension(at time: Date) -> (config: LoadedConfig, end: Date)? {
    guard let update = try? app.updateFile?.readWithoutVerifying(), update.mode(at: time) != .enforce else {
      return nil
    }

    var domains = app.domains
    for index in domains.indices { domains[index].isEnforced = false }
    var suspended = self
    suspended.app = app.replacing(domains: domains)
    return (config: suspended, end: update.expiry)
  }
}
