import COpenSSL

/// The 48 bytes of the SHA-384 digest, or nil if OpenSSL has none.
func sha384(_ bytes: [UInt8]) -> [UInt8]? {
  var digest = [UInt8](repeating: 0, count: 48)
  guard EVP_Digest(bytes, bytes.count, &digest, nil, EVP_sha384(), nil) == 1 else {
    ERR_clear_error()
    return nil
  }
  return digest
}
