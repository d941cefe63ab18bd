#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A P-256 key to which apps seal their bodies. The private half is needed only for ECDH, so it can stay in a KMS.
public protocol SealingKey: Sendable {
  /// The 65 bytes of the uncompressed point.
  var publicKey: Data { get }

  /// Plain ECDH, with no key derivation after it.
  /// - Parameter peer: The 65 bytes of an uncompressed point. `SealedBodyOpener` has checked that it is on the curve.
  /// - Returns: The 32 bytes of the x coordinate, with any leading zeros.
  func sharedSecret(with peer: Data) async throws -> Data
}
