import COpenSSL
import PinwatchCore

/// Owns a P-256 key pair.
package final class P256PrivateKey: @unchecked Sendable {
  /// OpenSSL could not do something that works with any sound key.
  package struct Failure: Error {}

  package let publicKey: P256Point
  private let pointer: OpaquePointer

  /// Frees the key if it is of another kind.
  init?(owning pointer: OpaquePointer?) {
    let der = pointer.map { pointer in OpenSSL.encodeDER { i2d_PUBKEY(pointer, $0) } }
    guard let pointer, let der, let publicKey = P256Point(subjectPublicKeyInfo: der) else {
      EVP_PKEY_free(pointer)
      ERR_clear_error()
      return nil
    }
    self.pointer = pointer
    self.publicKey = publicKey
  }

  /// Nil unless the bytes are a P-256 key in PKCS#8 or SEC 1, and not encrypted.
  package convenience init?(der: [UInt8]) {
    self.init(owning: OpenSSL.decodeDER(der, with: d2i_AutoPrivateKey))
  }

  deinit { EVP_PKEY_free(pointer) }

  package static func generate() throws(Failure) -> P256PrivateKey {
    guard let key = P256PrivateKey(owning: shim_generate_ec("P-256")) else { throw Failure() }
    return key
  }

  /// The secret, in DER.
  package var pkcs8: [UInt8] {
    let info = EVP_PKEY2PKCS8(pointer)
    defer { PKCS8_PRIV_KEY_INFO_free(info) }
    return OpenSSL.encodeDER { i2d_PKCS8_PRIV_KEY_INFO(info, $0) }
  }

  /// ECDSA over the SHA-256 of the message, as 64 bytes: r, then s.
  package func rawSignature(of message: [UInt8]) throws(Failure) -> [UInt8] {
    guard let context = EVP_PKEY_CTX_new_from_pkey(nil, pointer, nil) else { throw Failure() }
    defer {
      EVP_PKEY_CTX_free(context)
      ERR_clear_error()
    }
    let digest = sha256(message)
    var encoded = [UInt8](repeating: 0, count: Int(EVP_PKEY_get_size(pointer)))
    var count = encoded.count
    guard EVP_PKEY_sign_init(context) == 1, EVP_PKEY_sign(context, &encoded, &count, digest, digest.count) == 1,
      let raw = try? ECDSASignature.raw(fromDER: Array(encoded.prefix(count)))
    else { throw Failure() }
    return raw
  }

  /// Plain ECDH: the 32 bytes of the x coordinate.
  package func sharedSecret(with peer: P256Key) throws(Failure) -> [UInt8] {
    let context = EVP_PKEY_CTX_new_from_pkey(nil, pointer, nil)
    var secret = [UInt8](repeating: 0, count: HPKEContext.sharedSecretLength)
    var count = secret.count
    let succeeded = withExtendedLifetime(peer) {
      context != nil && EVP_PKEY_derive_init(context) == 1 && EVP_PKEY_derive_set_peer(context, peer.pointer) == 1
        && EVP_PKEY_derive(context, &secret, &count) == 1
    }
    EVP_PKEY_CTX_free(context)
    ERR_clear_error()
    guard succeeded, count == secret.count else { throw Failure() }
    return secret
  }
}
