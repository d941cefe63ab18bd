#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What came of asking Apple to refresh a key's receipt. Only `renewed` replaces the stored one.
public enum ReceiptRefresh: Sendable {
  case renewed(RenewedReceipt)
  /// The receipt cannot be refreshed yet. This is no error.
  case tooSoon
  /// Apple has no data, which is normal 30 days after the device last attested. Keep the last metric, and retry rarely.
  case noData
  /// Apple refuses this key's receipt. Stop asking about the key, and flag it. The text is for your logs.
  case keyRefused(String)
  /// The server's own settings are at fault. Never count this against the device. The text is for your logs.
  case credentialsRefused(String)
  /// Nothing was learnt. Back off for all keys.
  case unavailable(AppleOutage)
}

/// A receipt from Apple that has passed every step, and has a risk metric.
public struct RenewedReceipt: Sendable {
  /// Store it in place of the key's last receipt.
  public let data: Data
  /// About how many keys this device attested for the app in 30 days.
  public let riskMetric: Int
  public let refreshableFrom: Date
  public let refreshableUntil: Date
}
