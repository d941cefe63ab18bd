#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The parts of an HTTP request that an App Attest assertion covers. The app and the server each build the client data
/// from them, so it never travels.
package struct AssertedRequest: Sendable {
  private let challenge: Data
  private let method: String
  private let path: String
  private let body: SignedBody

  /// - Parameter path: With its query, and still percent-encoded.
  package init(challenge: Data, method: String, path: String, body: Data) {
    self.init(challenge: challenge, method: method, path: path, body: .bytes(body))
  }

  package init(challenge: Data, method: String, path: String, body: SignedBody) {
    self.challenge = challenge
    self.method = method
    self.path = path
    self.body = body
  }

  /// The bytes whose SHA-256 the app passes to `generateAssertion`: the challenge in base64, the method, the path and
  /// the hash of the body. Throws if one of the first three is empty or holds a line feed.
  package func clientData(using cryptography: some Cryptography) throws(Malformed) -> [UInt8] {
    try SignedText.encode(fields: [challenge.base64EncodedString(), method, path], body: body, using: cryptography)
  }
}
