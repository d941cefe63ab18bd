import COpenSSL

/// Owns a P-256 public key that was given as a bare point. OpenSSL's decoders would take longer than a verification.
package final class P256Key: @unchecked Sendable {
  /// Holds the curve alone, for other keys to copy.
  private static let curve: P256Key? = shim_generate_ec("P-256").map(P256Key.init)

  let pointer: OpaquePointer

  private init(pointer: OpaquePointer) {
    self.pointer = pointer
  }

  /// Nil unless the bytes are an uncompressed point on the curve.
  package convenience init?(point: [UInt8]) {
    let isUncompressed = point.count == 65 && point.first == 4
    guard isUncompressed, let curve = Self.curve, let pointer = EVP_PKEY_new() else { return nil }
    self.init(pointer: pointer)
    guard EVP_PKEY_copy_parameters(pointer, curve.pointer) == 1,
      EVP_PKEY_set1_encoded_public_key(pointer, point, point.count) == 1
    else {
      ERR_clear_error()
      return nil
    }
  }

  deinit { EVP_PKEY_free(pointer) }

  /// ECDSA, in DER, over the SHA-256 of the message.
  package func verifies(_ signature: [UInt8], of message: [UInt8]) -> Bool {
    guard let context = EVP_PKEY_CTX_new_from_pkey(nil, pointer, nil) else { return false }
    defer {
      EVP_PKEY_CTX_free(context)
      ERR_clear_error()
    }
    let digest = sha256(message)
    return EVP_PKEY_verify_init(context) == 1
      && EVP_PKEY_verify(context, signature, signature.count, digest, digest.count) == 1
  }
}
