import PinwatchCore

/// Lends OpenSSL to the core, which links no cryptography of its own.
package struct OpenSSLCryptography: SignatureVerifying {
  package init() {}

  package func sha256(_ bytes: [UInt8]) -> [UInt8] { PinwatchPKI.sha256(bytes) }

  package func isValid(rawSignature: [UInt8], of message: [UInt8], by key: P256Point) -> Bool {
    guard let signature = ECDSASignature.der(fromRaw: rawSignature) else { return false }
    return P256Key(point: key.bytes)?.verifies(signature, of: message) ?? false
  }
}
