#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// An AppTransaction that has passed every step. It shows that someone got the app from the App Store.
public struct VerifiedAppTransaction: Sendable {
  public let bundleID: String
  public let environment: AppStoreEnvironment
  /// False if no device id was given, so that the transaction may be any device's.
  public let isDeviceVerified: Bool
  /// When the App Store signed it.
  public let creationTime: Date
  public let appAppleID: Int64?
  /// One for each Apple Account and app.
  public let appTransactionID: String?
  public let applicationVersion: String?
  public let versionExternalIdentifier: Int64?
  /// The version that the customer first got.
  public let originalApplicationVersion: String?
  public let originalPurchaseTime: Date?
  public let originalPlatform: String?
  public let preorderTime: Date?

  init(_ payload: AppTransactionPayload, environment: AppStoreEnvironment, isDeviceVerified: Bool) {
    bundleID = payload.bundleId
    self.environment = environment
    self.isDeviceVerified = isDeviceVerified
    creationTime = payload.receiptCreationDate.date
    appAppleID = payload.appAppleId
    appTransactionID = payload.appTransactionId
    applicationVersion = payload.applicationVersion
    versionExternalIdentifier = payload.versionExternalIdentifier
    originalApplicationVersion = payload.originalApplicationVersion
    originalPurchaseTime = payload.originalPurchaseDate?.date
    originalPlatform = payload.originalPlatform
    preorderTime = payload.preorderDate?.date
  }
}
