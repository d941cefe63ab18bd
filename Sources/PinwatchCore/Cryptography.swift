/// What the core needs from a cryptography library. The command-line tool passes OpenSSL, and an app its platform's own.
package protocol Cryptography: Sendable {
  /// The 32 bytes of the SHA-256 digest.
  func sha256(_ bytes: [UInt8]) -> [UInt8]
}

/// What it takes, beyond a hash, to read something that is signed.
package protocol SignatureVerifying: Cryptography {
  /// ECDSA on P-256, over the SHA-256 of the message.
  /// - Parameter rawSignature: 64 bytes: r, then s.
  func isValid(rawSignature: [UInt8], of message: [UInt8], by key: P256Point) -> Bool
}
