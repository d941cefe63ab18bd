import Foundation
import PinwatchCore

/// Apple's App Attest calls, each with a time limit: they cannot be cancelled, and one that hung would block the rest.
final class AppAttest: Sendable {
  private static let timeLimit: TimeInterval = 60

  private let device: any Device
  /// In most kinds of extension the system claims support, and then refuses every call.
  private let wasRefused: Locked<Bool> = Locked(false)

  init(device: any Device) {
    self.device = device
  }

  var isSupported: Bool { device.apple.supportsAppAttest && !wasRefused.withLock { $0 } }

  func generateKey() async throws -> String {
    try await call { try await $0.generateKey() }
  }

  func attestKey(_ keyID: String, challenge: Data) async throws -> Data {
    let hash = Data(device.cryptography.sha256(Array(challenge)))
    return try await call { try await $0.attestKey(keyID, clientDataHash: hash) }
  }

  func generateAssertion(_ keyID: String, clientData: [UInt8]) async throws -> Data {
    let hash = Data(device.cryptography.sha256(clientData))
    return try await call { try await $0.generateAssertion(keyID, clientDataHash: hash) }
  }

  private func call<Value: Sendable>(_ work: @escaping @Sendable (any AppleServices) async throws -> Value) async throws
    -> Value
  {
    do {
      return try await Task { try await work(device.apple) }.waitForValue(atMost: Self.timeLimit, on: device.clock)
    } catch DeviceCheckError.featureUnsupported {
      wasRefused.withLock { $0 = true }
      throw DeviceCheckError.featureUnsupported
    }
  }
}
