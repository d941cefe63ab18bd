#if canImport(Security)
  import DeviceCheck
  import Foundation
  import StoreKit

  struct AppleAttestation: AppleServices {
    var supportsAppAttest: Bool { DCAppAttestService.shared.isSupported }
    var supportsDeviceCheck: Bool { DCDevice.current.isSupported }

    func generateKey() async throws -> String {
      try await translating { try await DCAppAttestService.shared.generateKey() }
    }

    func attestKey(_ keyID: String, clientDataHash: Data) async throws -> Data {
      try await translating { try await DCAppAttestService.shared.attestKey(keyID, clientDataHash: clientDataHash) }
    }

    func generateAssertion(_ keyID: String, clientDataHash: Data) async throws -> Data {
      try await translating {
        try await DCAppAttestService.shared.generateAssertion(keyID, clientDataHash: clientDataHash)
      }
    }

    func deviceCheckToken() async throws -> Data {
      try await translating { try await DCDevice.current.generateToken() }
    }

    /// Whether the device found it valid does not matter, since the server has to verify it anyway.
    func appTransaction() async throws -> SignedAppTransaction {
      let result = try await AppTransaction.shared
      return SignedAppTransaction(jws: result.jwsRepresentation, deviceVerificationID: AppStore.deviceVerificationID)
    }

    private func translating<Value>(_ call: () async throws -> Value) async throws -> Value {
      do {
        return try await call()
      } catch let error as DCError {
        guard let known = DeviceCheckError(rawValue: error.code.rawValue) else { throw error }
        throw known
      }
    }
  }
#endif
