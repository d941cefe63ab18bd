import PinwatchCore
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A sealing key that is held in this process's memory.
public struct LocalSealingKey: SealingKey {
  private let key: P256PrivateKey

  /// Throws `AttestSetupError` unless the text holds exactly one private key, on P-256 and not encrypted.
  /// - Parameter pem: The content of a key file, in PKCS#8 or SEC 1.
  public init(pem: String) throws {
    guard let key = P256PrivateKey(pem: pem) else {
      throw AttestSetupError(
        "the sealing key is not one unencrypted P-256 private key in PEM; pass the content of a file made by "
          + "`openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256`")
    }
    self.key = key
  }

  public var publicKey: Data { Data(key.publicKey.bytes) }

  public func sharedSecret(with peer: Data) async throws -> Data {
    let peerKey = try P256Key.client(peer)
    guard let secret = try? key.sharedSecret(with: peerKey) else { throw AttestSetupError.openSSLFailed(at: "ECDH") }
    return Data(secret)
  }
}
