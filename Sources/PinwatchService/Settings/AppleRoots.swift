import PinwatchAttest
import PinwatchKit
import PinwatchNet
import PinwatchPKI
import PinwatchSupport

extension AttestRoots {
  /// A file is trusted as it is given, and a download only by its fingerprint.
  static func load(as settings: Settings, log: Log) async throws(PinwatchError) -> AttestRoots {
    AttestRoots(
      attestation: try await load(.attestation, from: settings.attestRoot, .attestRoot, settings: settings, log: log),
      receipt: try await load(.receipt, from: settings.receiptRoot, .receiptRoot, settings: settings, log: log))
  }

  private static func load(_ root: AppleRoot, from path: String?, _ setting: Setting, settings: Settings, log: Log)
    async throws(PinwatchError) -> Certificate
  {
    guard let path else {
      let fetcher = RootFetcher(settings: try settings.runOptions.resolveNetworkSettings())
      do {
        return try await fetcher.root(withFingerprint: root.fingerprint, from: root.url)
      } catch {
        throw PinwatchError(
          .badInput, error.reason, hint: "download it yourself, and name the file with \(setting.flag)")
      }
    }
    let (certificate, isGenuine) = try root.read(at: path, setting: setting.flag)
    if !isGenuine {
      log.warn("test-root", "\(setting.flag) is not Apple's own \(root.name.quoted), so no real device can pass")
    }
    return certificate
  }
}
