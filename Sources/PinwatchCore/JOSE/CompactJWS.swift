#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The three parts of a JSON Web Signature in its compact form (RFC 7515). Reading one verifies nothing.
package struct CompactJWS: Sendable {
  package let header: Data
  package let payload: Data
  package let signature: Data

  package init(_ text: some Collection<UInt8>) throws(Malformed) {
    let parts = Array(text).split(separator: UInt8(ascii: "."), maxSplits: 3, omittingEmptySubsequences: false)
    let decoded = parts.compactMap { Data(base64URL: String(decoding: $0, as: UTF8.self)) }
    guard parts.count == 3, decoded.count == 3 else { throw Malformed() }
    header = decoded[0]
    payload = decoded[1]
    signature = decoded[2]
  }

  /// - Parameter sign: Gives the ES256 signature of some bytes: 64 bytes, r and then s.
  package init(header: some Encodable, payload: some Encodable, sign: ([UInt8]) throws -> [UInt8]) throws {
    self.header = try WireJSON.encode(header)
    self.payload = try WireJSON.encode(payload)
    signature = Data(try sign(Self.signedBytes(header: self.header, payload: self.payload)))
  }

  package var text: String { [header, payload, signature].map(\.base64URL).joined(separator: ".") }

  /// Whether the signature is this key's, in ES256. What the header says about the algorithm is for the caller to check.
  package func isSigned(by key: P256Point, using cryptography: some SignatureVerifying) -> Bool {
    // Each value has only one spelling that is read, so these are the bytes that were sent.
    let message = Self.signedBytes(header: header, payload: payload)
    return signature.count == 64 && cryptography.isValid(rawSignature: Array(signature), of: message, by: key)
  }

  private static func signedBytes(header: Data, payload: Data) -> [UInt8] {
    Array("\(header.base64URL).\(payload.base64URL)".utf8)
  }
}
