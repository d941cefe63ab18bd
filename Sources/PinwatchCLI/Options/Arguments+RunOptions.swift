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

extension Arguments {
  private static let settingNames: RunOptions.SettingNames = RunOptions.SettingNames(
    chains: Option.chain.name, resolve: Option.resolve.name, offline: Option.offline.name)

  /// Reads the shared options. Those that the command does not take are simply absent.
  func runOptions() throws(PinwatchError) -> RunOptions {
    var options = RunOptions(time: try time(), environment: Terminal.environment, names: Self.settingNames)
    options.rules.expiryDays = try number(.expiryDays, in: 0...36_500)
    options.rules.requiresPins = has(.requirePins)
    options.skipped = skippedNames
    options.failsOnWarning = try choice(.failOn, of: ["error", "warning"]) == "warning"

    options.roots = self[.roots] ?? Terminal.variable("PINWATCH_ROOTS")
    if has(.devices) { options.devices = try DeviceSelection(parsing: all(.devices).joined(separator: ",")) }
    options.privateRoots = all(.privateRoot)
    // `attest` has a flag of the same name, whose value is no file.
    if command.options.contains(where: { $0.usage == Option.updateKey.usage }) { options.updateKeys = all(.updateKey) }
    options.ctVendor = try choice(.ctPolicy, from: CTVendor.allCases) ?? options.ctVendor
    options.logList = try logList()

    options.chains = try all(.chain).map(chainFile)
    options.network = try networkSettings()
    options.proxy = self[.proxy]
    options.httpsRoots = self[.cacert]
    options.password = { Terminal.password(for: $0) }
    options.progress = { Terminal.showProgress("checking hosts", done: $0, of: $1) }
    options.xcconfigs = all(.xcconfig)
    options.variants = all(.variant)
    options.searchProgress = { Terminal.showProgress("searching files", done: $0, of: $1) }
    return options
  }

  var skippedNames: [String] { all(.skip).flatMap { $0.split(separator: ",").map(\.trimmed) }.uniqued() }

  private func time() throws(PinwatchError) -> Date {
    let expected = "a date such as 2027-01-31, or a time such as 2027-01-31T12:00:00Z"
    return try value(.at, expecting: expected, Date.init(iso:)) ?? Date()
  }

  private func logList() throws(PinwatchError) -> String? {
    guard let place = self[.ctLogs] else { return Terminal.variable("PINWATCH_CT_LOGS") }
    // A missing file is refused even if the run would not need it, so that a typo shows at once.
    if !place.contains("://"), !Files.exists(place) { _ = try Files.read(place, limit: 0) }
    return place
  }

  private func chainFile(_ text: String) throws(PinwatchError) -> RunOptions.ChainFile {
    guard let parts = text.splitOnce(at: "="), !parts.after.isEmpty else {
      throw misuse("--chain \(text.quoted) is not HOST=FILE", "write it as in --chain api.example.com=next.pem")
    }
    return RunOptions.ChainFile(pattern: try ChainPattern(parts.before), path: parts.after)
  }

  private func networkSettings() throws(PinwatchError) -> NetworkSettings {
    let timeout = try value(.timeout, expecting: "a number of seconds above 0 and up to 3600") { text in
      Double(text).flatMap { RunOptions.isValidTimeout($0) ? $0 : nil }
    }
    var settings = NetworkSettings()
    settings.timeout = timeout ?? settings.timeout
    settings.retries = try number(.retries, in: 0...100) ?? settings.retries
    settings.jobs = try number(.jobs, in: 1...10_000) ?? settings.jobs
    settings.isQuick = has(.quick)
    settings.isOffline = has(.offline)
    settings.overrides = try all(.resolve).map(AddressOverride.init)
    settings.dnsServer = try self[.dnsServer].map(NetworkSettings.dnsServer(named:))
    return settings
  }
}
