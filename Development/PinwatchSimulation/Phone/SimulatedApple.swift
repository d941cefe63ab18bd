import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSupport

/// App Attest under a lab authority. Like Apple's, it attests a key once, and asserts only with an attested key.
package final class SimulatedApple: AppleServices {
  package enum Call: Sendable {
    case generateKey, attestKey, generateAssertion, deviceCheckToken, appTransaction
  }

  package struct State: Sendable {
    package var isSupported: Bool = true
    /// What the next calls of each kind throw.
    package var nextErrors: [Call: [DeviceCheckError]] = [:]
    /// Awaited at the start of each call, so that a test can hold one up.
    package var beforeCall: @Sendable (Call) async -> Void = { _ in }
    package var calls: [Call] = []
    /// What each call of `attestKey` was given, whether or not it failed.
    package var attestInputs: [(keyID: String, hash: Data)] = []
    /// Apple's fraud metric.
    package var attestedKeyCount: Int = 0
  }

  private struct Key {
    let device: LabDevice
    /// Nil until it is attested.
    var counter: UInt32?
  }

  package let authority: LabAttestAuthority
  package let state: Locked<State> = Locked(State())
  private let keys: Locked<[String: Key]> = Locked([:])
  private let clock: SimulatedClock

  package var supportsAppAttest: Bool { state.withLock { $0.isSupported } }
  package var supportsDeviceCheck: Bool { supportsAppAttest }
  package var attestedKeyCount: Int { state.withLock { $0.attestedKeyCount } }

  init(clock: SimulatedClock) throws {
    self.clock = clock
    authority = try LabAttestAuthority()
  }

  package func fail(_ call: Call, with errors: DeviceCheckError...) { state.withLock { $0.nextErrors[call] = errors } }

  package func count(of call: Call) -> Int { state.withLock { $0.calls.count { $0 == call } } }

  package func generateKey() async throws -> String {
    try await begin(.generateKey)
    let device = try LabDevice(authority)
    let keyID = Data(device.keyID).base64EncodedString()
    keys.withLock { $0[keyID] = Key(device: device) }
    return keyID
  }

  package func attestKey(_ keyID: String, clientDataHash: Data) async throws -> Data {
    state.withLock { $0.attestInputs.append((keyID, clientDataHash)) }
    try await begin(.attestKey)
    let device = try keys.withLock { keys in
      guard let key = keys[keyID], key.counter == nil else { throw DeviceCheckError.invalidKey }
      keys[keyID]?.counter = 0
      return key.device
    }
    state.withLock { $0.attestedKeyCount += 1 }
    let creationTimeField: UInt8 = 12
    let receipt = try device.receipt { $0.set(creationTimeField, to: clock.trueTime.isoTime) }
    return Data(try device.attest(clientDataHash: Array(clientDataHash)) { $0.receipt = receipt })
  }

  package func generateAssertion(_ keyID: String, clientDataHash: Data) async throws -> Data {
    try await begin(.generateAssertion)
    return try keys.withLock { keys in
      guard let key = keys[keyID], let counter = key.counter else { throw DeviceCheckError.invalidKey }
      keys[keyID]?.counter = counter + 1
      return Data(try key.device.assert(clientDataHash: Array(clientDataHash), counter: counter + 1))
    }
  }

  /// Opaque, as Apple's are to an app.
  package func deviceCheckToken() async throws -> Data {
    try await begin(.deviceCheckToken)
    return Data(UUID().uuidString.utf8)
  }

  package func appTransaction() async throws -> SignedAppTransaction {
    try await begin(.appTransaction)
    return SignedAppTransaction(jws: "header.transaction.signature", deviceVerificationID: UUID())
  }

  func loseKeys() { keys.withLock { $0 = [:] } }

  private func begin(_ call: Call) async throws {
    let beforeCall = state.withLock { state in
      state.calls.append(call)
      return state.beforeCall
    }
    await beforeCall(call)
    try state.withLock { state in
      guard let error = state.nextErrors[call]?.first else { return }
      state.nextErrors[call]?.removeFirst()
      throw error
    }
  }
}
