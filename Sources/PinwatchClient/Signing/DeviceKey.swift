import Foundation
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A P-256 key in the Secure Enclave that signs requests and DPoP proofs. It is made at first use, and made anew after a
/// reinstall or a restore. `AttestClient` has one of its own, so this is for a server that has its own registration.
public struct DeviceKey: Sendable {
  private let item: Keychain.Item<StoredKey>
  private let allowsSoftwareKey: Bool
  private let keychain: Keychain
  private let queue: WorkQueue
  private let device: any Device
  private let loaded: Locked<Signer?> = Locked(nil)

  package init(name: String, allowsSoftwareKey: Bool, on device: any Device) {
    item = Keychain.Item(name, protection: .afterFirstUnlock)
    self.allowsSoftwareKey = allowsSoftwareKey
    keychain = Keychain(section: "signing", on: device)
    queue = device.queues.queue(named: "signing \(name)")
    self.device = device
  }

  /// The 65 bytes of the uncompressed point, which `SignedRequestVerifier` takes.
  public func publicKey() async throws -> Data { Data(try await signer().publicKey.bytes) }

  /// The key's RFC 7638 thumbprint, which signed requests carry in `X-Key-Id`.
  public func id() async throws -> String { try await signer().id }

  /// The request with its signature. A signature works once, so call this last, and again for each retry.
  public func signed(_ request: URLRequest) async throws -> URLRequest {
    var signed = request
    signed.setHeaders(try await signer().signatureHeaders(for: RequestParts(request), at: device.clock.now))
    return signed
  }

  /// The value of a `DPoP` header. A proof works once, so make another for each retry.
  public func proof(for request: URLRequest, token: String? = nil, nonce: String? = nil) async throws -> String {
    try await signer().proof(for: RequestParts(request), token: token, serverNonce: nonce, at: device.clock.now)
  }

  /// The next use makes a new key.
  public func delete() async throws {
    try await queue.run {
      try await keychain.delete(item)
      loaded.withLock { $0 = nil }
    }
  }

  func signer() async throws -> Signer {
    if let signer = loaded.withLock({ $0 }) { return signer }
    return try await queue.run {
      if let signer = loaded.withLock({ $0 }) { return signer }
      let signer = try await loadOrMake()
      loaded.withLock { $0 = signer }
      return signer
    }
  }

  private func loadOrMake() async throws -> Signer {
    // After a restore the wrapped key is still there, and no longer works.
    if let stored = try await keychain.readUnlessDamaged(item), stored.isInSecureEnclave || allowsSoftwareKey,
      let signer = try? Signer(stored, using: device.cryptography)
    {
      return signer
    }
    // The old key is replaced only by one that has signed, so it survives a Secure Enclave that is merely failing.
    let (key, signer) = try makeKey()
    try await keychain.write(key, to: item)
    return signer
  }

  private func makeKey() throws(AttestError) -> (StoredKey, Signer) {
    let cryptography = device.cryptography
    guard cryptography.hasSecureEnclave || allowsSoftwareKey else {
      throw AttestError(.unsupported, "this device has no Secure Enclave; set allowsSoftwareKey to sign without one")
    }
    do {
      let key = try cryptography.makeKey(inSecureEnclave: cryptography.hasSecureEnclave)
      return (key, try Signer(key, using: cryptography))
    } catch {
      throw AttestError(.retryLater, "the device could not make a signing key", cause: error)
    }
  }
}
