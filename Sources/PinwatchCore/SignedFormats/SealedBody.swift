#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The formats of a body that is encrypted to the server, and of the reply: RFC 9180's base mode with P-256,
/// HKDF-SHA256 and AES-256-GCM. Apps in the field make these bytes, so they can never change.
package enum SealedBody {
  package struct Request: Codable, Sendable {
    /// Names the server's key.
    package let kid: String
    /// The sender's ephemeral public key.
    package let enc: Data
    /// With the tag at its end.
    package let ciphertext: Data

    package init(kid: String, enc: Data, ciphertext: Data) {
      self.kid = kid
      self.enc = enc
      self.ciphertext = ciphertext
    }
  }

  package struct Reply: Codable, Sendable {
    /// Fresh for each reply, because a replayed request exports the same key.
    package let nonce: Data
    /// With the tag at its end.
    package let ciphertext: Data

    package init(nonce: Data, ciphertext: Data) {
      self.nonce = nonce
      self.ciphertext = ciphertext
    }
  }

  package static let info: [UInt8] = Array("pinwatch request v1".utf8)
  /// What the key of the reply is exported for.
  package static let replyContext: [UInt8] = Array("pinwatch response v1".utf8)
  package static let replyKeyLength: Int = 32
  package static let nonceLength: Int = 12

  /// - Parameter path: With its query, and still percent-encoded.
  package static func associatedData(method: String, path: String) -> [UInt8] { Array("\(method) \(path)".utf8) }
}
