#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A request's body, as far as a signature needs it.
package enum SignedBody: Sendable {
  case bytes(Data)
  /// For a verifier that is not given the body itself.
  case sha256([UInt8])
}

/// The layout that both signed formats share: some fields and then the base64 SHA-256 of the body, one a line, in UTF-8
/// and with no final line feed. Apps in the field sign these bytes, so they can never change.
enum SignedText {
  /// Throws if a field is empty or holds a line feed, which would let two requests read alike.
  static func encode(fields: [String], body: SignedBody, using cryptography: some Cryptography) throws(Malformed)
    -> [UInt8]
  {
    for field in fields {
      // The search is among bytes, because to Swift a carriage return and a line feed are one character.
      guard !field.isEmpty, !field.utf8.contains(UInt8(ascii: "\n")) else { throw Malformed() }
    }
    let digest =
      switch body {
      case .bytes(let bytes): cryptography.sha256(Array(bytes))
      case .sha256(let digest): digest
      }
    let bodyHash = Data(digest).base64EncodedString()
    return Array((fields + [bodyHash]).joined(separator: "\n").utf8)
  }
}
