import Foundation

/// App Attest, DeviceCheck and StoreKit. The first two throw `DeviceCheckError`.
package protocol AppleServices: Sendable {
  var supportsAppAttest: Bool { get }
  /// Gives the key's id, in base64.
  func generateKey() async throws -> String
  func attestKey(_ keyID: String, clientDataHash: Data) async throws -> Data
  func generateAssertion(_ keyID: String, clientDataHash: Data) async throws -> Data

  var supportsDeviceCheck: Bool { get }
  func deviceCheckToken() async throws -> Data

  func appTransaction() async throws -> SignedAppTransaction
}

/// `DCError.Code`, with its numbers.
package enum DeviceCheckError: Int, Error, Sendable {
  case unknownSystemFailure = 0
  case featureUnsupported = 1
  case invalidInput = 2
  case invalidKey = 3
  case serverUnavailable = 4
}

/// The App Store's signed statement that this copy of the app came from it. Send both values to your server.
public struct SignedAppTransaction: Sendable {
  /// The transaction, as a compact JWS.
  public let jws: String
  /// What ties the transaction to this device.
  public let deviceVerificationID: UUID?

  package init(jws: String, deviceVerificationID: UUID?) {
    self.jws = jws
    self.deviceVerificationID = deviceVerificationID
  }
}
