import COpenSSL
import PinwatchCore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What goes into an AppTransaction. Each field can be made wrong.
package struct LabAppTransaction {
  /// The bundle id in `LabDevice.appID`.
  package static let bundleID: String = "test.example.shop"
  package static let appAppleID: Int64 = 1_234_567_890

  /// Apple's members, as strings and numbers. Set one to nil to leave it out.
  package var payload: [String: any Encodable]
  package var algorithm: String = "ES256"
  package var changeLeaf: LabCertificate.Change = { _ in }
  package var changeIntermediate: LabCertificate.Change = { _ in }
  /// Has the root issue the leaf, so that the intermediate is sent but is not on the path.
  package var skipsIntermediate: Bool = false
  /// Changes the entries of `x5c`, which are in base64.
  package var changeChain: (inout [String]) -> Void = { _ in }
  /// Signs in place of the leaf's key.
  package var signer: LabKey?

  fileprivate init(deviceVerificationID: UUID) throws {
    let nonce = UUID().uuidString.lowercased()
    let hashed = Array((nonce + deviceVerificationID.uuidString.lowercased()).utf8)
    var digest = [UInt8](repeating: 0, count: 48)
    try requireSuccess(EVP_Digest(hashed, hashed.count, &digest, nil, EVP_sha384(), nil))
    payload = [
      "receiptType": "Production", "bundleId": Self.bundleID, "appAppleId": Self.appAppleID,
      "receiptCreationDate": Int64(Date().timeIntervalSince1970 * 1000), "applicationVersion": "12",
      "versionExternalIdentifier": 512, "originalApplicationVersion": "7", "originalPurchaseDate": 1_700_000_000_000,
      "appTransactionId": "704000000000000001", "originalPlatform": "iOS", "deviceVerification": digest.base64,
      "deviceVerificationNonce": nonce,
    ]
  }
}

extension LabAttestAuthority {
  /// A signed AppTransaction under the receipt root. Unless it is changed, it is a sound one from production.
  package func appTransaction(
    deviceVerificationID: UUID = UUID(), _ change: (inout LabAppTransaction) throws -> Void = { _ in }
  ) throws -> String {
    var plan = try LabAppTransaction(deviceVerificationID: deviceVerificationID)
    try change(&plan)
    let intermediate = try receiptRoot.authority("Lab Developer Relations CA") {
      $0.extensions["1.2.840.113635.100.6.2.1"] = "DER:0500"
      try plan.changeIntermediate(&$0)
    }
    let leaf = try (plan.skipsIntermediate ? receiptRoot : intermediate).authority("Lab App Store Signer") {
      $0.extensions = ["1.2.840.113635.100.6.11.1": "DER:0500"]
      try plan.changeLeaf(&$0)
    }
    var chain = [leaf, intermediate, receiptRoot].map(\.der.base64)
    plan.changeChain(&chain)
    let header: [String: any Encodable] = ["alg": plan.algorithm, "x5c": chain]
    let jws = try CompactJWS(header: header.mapValues(Member.init), payload: plan.payload.mapValues(Member.init)) {
      try ECDSASignature.raw(fromDER: (plan.signer ?? leaf.key).sign($0))
    }
    return jws.text
  }
}

/// Lets one JSON object hold values of several types.
private struct Member: Encodable {
  let value: any Encodable

  func encode(to encoder: any Encoder) throws { try value.encode(to: encoder) }
}
