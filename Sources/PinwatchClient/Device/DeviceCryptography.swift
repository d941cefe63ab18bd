import Foundation
import PinwatchCore

/// CryptoKit, as far as the library uses it. Keys cross as bytes, since CryptoKit's own are not `Sendable`.
package protocol DeviceCryptography: SignatureVerifying {
  var hasSecureEnclave: Bool { get }
  func makeKey(inSecureEnclave: Bool) throws -> StoredKey
  func publicKey(of key: StoredKey) throws -> P256Point
  /// ECDSA over the SHA-256 of the message, as 64 bytes: r, then s.
  func rawSignature(of message: [UInt8], by key: StoredKey) throws -> [UInt8]
  /// HPKE as `SealedBody` describes it, with a new ephemeral key.
  func seal(_ body: Data, to key: P256Point, associatedData: [UInt8]) throws -> SealedMessage
  func open(_ reply: SealedBody.Reply, key: [UInt8], associatedData: [UInt8]) throws -> Data
}

/// A P-256 signing key, as it is kept in the Keychain.
package struct StoredKey: Codable, Equatable, Sendable {
  package let isInSecureEnclave: Bool
  /// For the Secure Enclave, a wrapped key that only this device can use. Otherwise it is the secret itself.
  package let representation: Data

  package init(isInSecureEnclave: Bool, representation: Data) {
    self.isInSecureEnclave = isInSecureEnclave
    self.representation = representation
  }
}

package struct SealedMessage: Sendable {
  let encapsulatedKey: Data
  let ciphertext: Data
  let replyKey: [UInt8]

  package init(encapsulatedKey: Data, ciphertext: Data, replyKey: [UInt8]) {
    self.encapsulatedKey = encapsulatedKey
    self.ciphertext = ciphertext
    self.replyKey = replyKey
  }
}

extension DeviceCryptography {
  /// A name for some values that is safe in a file name, and that no other list of values has.
  func fingerprint(of parts: [String]) -> String {
    let digests = parts.flatMap { sha256(Array($0.utf8)) }
    return Data(sha256(digests)).base64URL
  }
}
