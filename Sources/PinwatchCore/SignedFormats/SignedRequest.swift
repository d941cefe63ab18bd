#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The parts of an HTTP request that a device's plain signing key covers. A time and a nonce take the place of a
/// challenge, which saves the trip to fetch one.
package struct SignedRequest: Sendable {
  private let method: String
  private let path: String
  private let unixTime: Int
  private let nonce: String
  private let body: SignedBody

  /// - Parameter path: With its query, and still percent-encoded.
  package init(method: String, path: String, unixTime: Int, nonce: String, body: Data) {
    self.init(method: method, path: path, unixTime: unixTime, nonce: nonce, body: .bytes(body))
  }

  package init(method: String, path: String, unixTime: Int, nonce: String, body: SignedBody) {
    self.method = method
    self.path = path
    self.unixTime = unixTime
    self.nonce = nonce
    self.body = body
  }

  /// The bytes that the key signs: the method, the path, the time, the nonce and the hash of the body. Throws if the
  /// method, the path or the nonce is empty or holds a line feed.
  package func signedText(using cryptography: some Cryptography) throws(Malformed) -> [UInt8] {
    try SignedText.encode(fields: [method, path, String(unixTime), nonce], body: body, using: cryptography)
  }
}
