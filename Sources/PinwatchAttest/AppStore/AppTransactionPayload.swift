import PinwatchCore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The JSON inside an AppTransaction, under Apple's names.
package struct AppTransactionPayload: Decodable {
  /// Milliseconds since 1970, which can be fractional or negative.
  struct Timestamp: Decodable {
    /// The year 10000. The payload is read before it is verified, and a far larger date cannot be printed.
    private static let bound: Double = 253_402_300_800_000

    let date: Date

    init(from decoder: any Decoder) throws {
      let milliseconds = try Double(from: decoder)
      guard abs(milliseconds) < Self.bound else { throw Malformed() }
      date = Date(timeIntervalSince1970: milliseconds / 1000)
    }
  }

  package let receiptType: String
  package let bundleId: String
  let receiptCreationDate: Timestamp
  let appAppleId: Int64?
  let applicationVersion: String?
  let versionExternalIdentifier: Int64?
  let originalApplicationVersion: String?
  let originalPurchaseDate: Timestamp?
  let preorderDate: Timestamp?
  let appTransactionId: String?
  let originalPlatform: String?
  let deviceVerification: String?
  let deviceVerificationNonce: String?

  package init(json: Data) throws(AttestFailure) {
    guard let payload = try? WireJSON.decode(Self.self, from: json) else {
      throw AttestFailure(
        .malformed,
        "the payload is not an AppTransaction: it lacks 'receiptType', 'bundleId' or 'receiptCreationDate', or a field "
          + "is damaged")
    }
    self = payload
  }
}
