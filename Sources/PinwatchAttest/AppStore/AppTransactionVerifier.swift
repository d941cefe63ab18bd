import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Verifies StoreKit's signed AppTransaction for one app, with no network request.
public struct AppTransactionVerifier: Sendable {
  private let bundleID: String
  private let appAppleID: Int64?
  private let environment: AppStoreEnvironment
  private let roots: AttestRoots

  /// - Parameter appAppleID: The app's number in App Store Connect. Production needs it, and the sandbox ignores it.
  /// - Parameter roots: Its root for receipts is also the App Store's.
  public init(bundleID: String, appAppleID: Int64?, environment: AppStoreEnvironment, roots: AttestRoots)
    throws(AttestSetupError)
  {
    guard environment == .sandbox || appAppleID != nil else {
      throw AttestSetupError(
        "production transactions of \(bundleID.quoted) need the app's Apple ID; copy it from App Store Connect")
    }
    self.bundleID = bundleID
    self.appAppleID = appAppleID
    self.environment = environment
    self.roots = roots
  }

  /// - Parameter jws: The `jwsRepresentation` of `AppTransaction.shared`.
  /// - Parameter deviceVerificationID: The app's `AppStore.deviceVerificationID`. With nil the device is not checked,
  ///   and the result's `isDeviceVerified` is false.
  public func verify(_ jws: String, deviceVerificationID: UUID?) throws(AttestFailure) -> VerifiedAppTransaction {
    let envelope = try AppStoreJWS(jws)
    let payload = try AppTransactionPayload(json: envelope.unverifiedPayload)
    // A transaction outlives its signer's certificate, so dates are judged at its signing.
    try envelope.verify(root: roots.receipt, at: payload.receiptCreationDate.date)

    try require(
      payload.bundleId == bundleID, .appID,
      "the transaction is for \(payload.bundleId.quoted), not for \(bundleID.quoted)")
    // This comes before the Apple ID, which a sandbox transaction lacks.
    try require(
      payload.receiptType == environment.rawValue, .environment,
      "the transaction is from \(payload.receiptType.quoted), not from \(environment.rawValue.quoted)")
    if environment == .production, let appAppleID {
      try require(payload.appAppleId == appAppleID, .appID, "the transaction is not for the Apple ID \(appAppleID)")
    }
    if let deviceVerificationID { try Self.checkDevice(deviceVerificationID, against: payload) }
    return VerifiedAppTransaction(payload, environment: environment, isDeviceVerified: deviceVerificationID != nil)
  }

  private static func checkDevice(_ id: UUID, against payload: AppTransactionPayload) throws(AttestFailure) {
    guard let nonce = payload.deviceVerificationNonce, let signed = payload.deviceVerification else {
      throw AttestFailure(.device, "the transaction names no device")
    }
    guard let digest = sha384(Array((nonce + id.uuidString).lowercased().utf8)) else {
      throw AttestFailure(.device, "the device cannot be checked; check that OpenSSL's configuration allows SHA-384")
    }
    try require(digest.base64 == signed, .device, "the transaction is for another device")
  }
}
