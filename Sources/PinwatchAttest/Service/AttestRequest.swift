import PinwatchCore
import PinwatchPKI

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The parts of an HTTP request that a signature covers, exactly as they were sent.
public struct AttestRequest: Sendable {
  public let method: String
  /// With its query, and still percent-encoded.
  public let path: String
  public let body: Data
  private let signedBody: SignedBody

  public init(method: String, path: String, body: Data) {
    self.method = method
    self.path = path
    self.body = body
    signedBody = .bytes(body)
  }

  /// For verifying on behalf of a backend that keeps the body to itself.
  package init(method: String, path: String, bodySHA256: Data) {
    self.method = method
    self.path = path
    body = Data()
    signedBody = .sha256(Array(bodySHA256))
  }

  /// What an assertion for this request has to cover.
  func clientData(challenge: Data) throws(AttestFailure) -> [UInt8] {
    let request = AssertedRequest(challenge: challenge, method: method, path: path, body: signedBody)
    do {
      return try request.clientData(using: OpenSSLCryptography())
    } catch {
      throw Self.ambiguous
    }
  }

  /// What a plain key's signature of this request has to cover.
  func signedText(unixTime: Int, nonce: String) throws(AttestFailure) -> [UInt8] {
    let request = SignedRequest(method: method, path: path, unixTime: unixTime, nonce: nonce, body: signedBody)
    do {
      return try request.signedText(using: OpenSSLCryptography())
    } catch {
      throw Self.ambiguous
    }
  }

  private static var ambiguous: AttestFailure {
    AttestFailure(.malformed, "a signed part of the request is empty, or holds a line break")
  }
}
