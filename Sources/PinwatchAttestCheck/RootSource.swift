import PinwatchAttest
import PinwatchKit
import PinwatchModel
import PinwatchNet
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

/// Where to get one of Apple's roots.
package struct RootSource: Sendable {
  private let root: AppleRoot
  /// A file or a URL.
  private let place: String
  /// What messages call the setting that names the place.
  private let setting: String

  /// - Parameter place: Nil for Apple's own address.
  package init(_ root: AppleRoot, at place: String?, setting: String) {
    self.root = root
    self.place = place ?? root.url
    self.setting = setting
  }

  /// A file is trusted as it is given, and a download only by its fingerprint.
  /// - Returns: Nil if the download failed, which is then a finding in `result`.
  func load(options: RunOptions, reportingTo result: inout AttestResult) async throws(PinwatchError) -> Certificate? {
    guard HostPattern.schemeAndAuthority(of: place).scheme != nil else { return try read(reportingTo: &result) }
    let fetcher = RootFetcher(settings: try options.resolveNetworkSettings())
    do {
      return try await fetcher.root(withFingerprint: root.fingerprint, from: place)
    } catch {
      result.findings.append(AttestRules.reportMissingRoot(named: root.name, option: setting, reason: error.reason))
      return nil
    }
  }

  private func read(reportingTo result: inout AttestResult) throws(PinwatchError) -> Certificate {
    let (certificate, isGenuine) = try root.read(at: place, setting: setting)
    guard !isGenuine else { return certificate }
    result.notes.append(
      "\(setting) is not Apple's own \(root.name.quoted), so a pass proves nothing about a real device")
    return certificate
  }
}
