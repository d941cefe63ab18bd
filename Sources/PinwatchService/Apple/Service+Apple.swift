import PinwatchAttest
import PinwatchFormats
import PinwatchHTTP
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Service {
  func queryBits(_ request: ServerRequest) async throws -> ServerResponse {
    let bits = try await callDeviceCheck(with: Fields(request.body)) { try await $0.bits(of: $1) }
    return ServerResponse(
      json: .object([
        "set": .bool(bits != nil), "bit0": .boolOrNull(bits?.bit0), "bit1": .boolOrNull(bits?.bit1),
        "lastUpdate": .stringOrNull(bits?.lastUpdateMonth),
      ]))
  }

  func updateBits(_ request: ServerRequest) async throws -> ServerResponse {
    let fields = try Fields(request.body)
    let bit0 = try fields.required("bit0", "true or false", \.bool)
    let bit1 = try fields.required("bit1", "true or false", \.bool)
    try await callDeviceCheck(with: fields) { try await $0.setBits(of: $1, bit0: bit0, bit1: bit1) }
    return ServerResponse(204)
  }

  func validateDeviceToken(_ request: ServerRequest) async throws -> ServerResponse {
    try await callDeviceCheck(with: Fields(request.body)) { try await $0.validate($1) }
    return ServerResponse(204)
  }

  /// The backend says which of the App Store's environments it expects. The transaction never gets to choose.
  func verifyAppTransaction(_ request: ServerRequest) throws -> ServerResponse {
    let fields = try Fields(request.body)
    let isSandbox = try fields.optional("sandbox", "true or false", \.bool) ?? (settings.environment == .development)
    let appAppleID = try fields.optional("appAppleId", "a whole number", \.integer)
    guard isSandbox || appAppleID != nil else { throw Refusal.malformed("'appAppleId' is missing") }
    let verifier = try AppTransactionVerifier(
      bundleID: appID(of: request).splitOnce(at: ".")?.after ?? "", appAppleID: appAppleID.map(Int64.init),
      environment: isSandbox ? .sandbox : .production, roots: roots)
    let verified = try verifier.verify(
      fields.required("jws", "text", \.string),
      deviceVerificationID: fields.optional("deviceVerificationId", "a UUID") { $0.string.flatMap(UUID.init) })
    return ServerResponse(
      json: .object([
        "deviceVerified": .bool(verified.isDeviceVerified), "created": .string(verified.creationTime.isoTime),
        "appTransactionId": .stringOrNull(verified.appTransactionID),
        "applicationVersion": .stringOrNull(verified.applicationVersion),
        "originalApplicationVersion": .stringOrNull(verified.originalApplicationVersion),
        "originalPurchase": .stringOrNull(verified.originalPurchaseTime?.isoTime),
      ]))
  }

  private func callDeviceCheck<Value>(with fields: Fields, _ call: (DeviceCheckService, Data) async throws -> Value)
    async throws -> Value
  {
    guard let apple else { throw Refusal.turnedOff(without: .appleKeyFile) }
    do {
      return try await call(apple.deviceCheck, fields.bytes("deviceToken"))
    } catch let error as DeviceCheckError {
      switch error {
      case .badDeviceToken: throw Refusal(.rejected, "device-token", error.description)
      case .serverFault: throw Refusal(.unavailable, "apple-credentials", error.description)
      case .unavailable: throw Refusal(.unavailable, "apple", error.description)
      }
    }
  }
}
