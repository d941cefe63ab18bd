import PinwatchAttest
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Exchanges one app's receipts with Apple in the background, one at a time, to keep each key's fraud metric.
struct ReceiptRefresher: Sendable {
  private static let idlePause: TimeInterval = 2
  private static let firstOutagePause: TimeInterval = 5
  private static let longestPause: TimeInterval = 3600

  let appID: String
  let apple: FraudMetricService
  let store: ServerStore
  let metrics: Metrics
  let log: Log

  /// Goes on until it is cancelled.
  func run() async {
    var outagePause = Self.firstOutagePause
    while !Task.isCancelled {
      // If the store is down, another loop says so.
      guard let key = try? await store.claimDueReceipt(appID: appID, at: Date()) else {
        try? await Task.sleep(for: .seconds(Self.idlePause))
        continue
      }
      if await refresh(key) {
        outagePause = Self.firstOutagePause
      } else {
        try? await Task.sleep(for: .seconds(outagePause * .random(in: 1...1.5)))
        outagePause = min(2 * outagePause, Self.longestPause)
      }
    }
  }

  /// - Returns: False if the trouble is not this key's, so that all keys have to wait.
  private func refresh(_ key: EnrolledKey) async -> Bool {
    let outcome = await apple.refresh(key)
    guard !Task.isCancelled else { return true }
    let now = Date()
    switch outcome {
    case .renewed(let receipt):
      // Apple's date is followed, unless it would have us ask without a pause.
      await finish(key, as: "renewed", next: max(receipt.refreshableFrom, now + 3600), renewed: receipt)
    case .tooSoon: await finish(key, as: "too-soon", next: now + .day)
    case .noData: await finish(key, as: "no-data", next: now + 7 * .day)
    case .keyRefused(let problem): await finish(key, as: "key-refused", next: .distantFuture, problem: problem)
    case .credentialsRefused(let problem):
      await finish(key, as: "credentials-refused", next: now, problem: problem)
      return false
    case .unavailable(let outage):
      // A reply that does not verify may be this key's alone, and must not hold up the others for ever.
      await finish(key, as: "unavailable", next: outage.cause == .invalidReply ? now + .day : now, problem: "\(outage)")
      return false
    }
    return true
  }

  private func finish(
    _ key: EnrolledKey, as outcome: String, next: Date, renewed: RenewedReceipt? = nil, problem: String? = nil
  ) async {
    // If this fails, the claim runs out and the key comes round again.
    try? await store.finishRefresh(ofKey: key.id, renewed: renewed.map { ($0.data, $0.riskMetric) }, next: next)
    metrics.count(.receipts, [outcome])
    guard let problem else { return }
    var entry = Log.Entry("receipt-not-refreshed", level: .warning)
    entry.reason = outcome
    entry.message = problem
    entry.keyId = key.id.base64EncodedString()
    log.write(entry)
  }
}
