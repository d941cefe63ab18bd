import Foundation
import PinwatchAttest
import PinwatchCore
import PinwatchPKI
import PinwatchSupport

/// Makes tokens that are bound to a key, and checks the DPoP proofs that come with them, as RFC 9449 says.
package final class TokenIssuer: Sendable {
  struct Refusal: Error {
    /// The `error` of `WWW-Authenticate`.
    let word: String
  }

  private struct TokenClaims: Codable {
    let jti: UUID
    let iat: Int
    let exp: Int
    let cnf: [String: String]
  }

  private struct ProofHeader: Decodable {
    let typ: String
    let alg: String
    let jwk: P256Point.JWK
  }

  private struct ProofClaims: Decodable {
    let jti: String
    let htm: String
    let htu: String
    let iat: Int
    let ath: String
    let nonce: String?
  }

  static let lifetime: Int = 600

  /// With a value, every proof has to carry it.
  package let nonce: Locked<String?> = Locked(nil)
  private let key: Locked<P256PrivateKey>
  private let usedProofs: Locked<Set<String>> = Locked([])
  private let cryptography: OpenSSLCryptography = OpenSSLCryptography()

  init() throws {
    key = Locked(try .generate())
  }

  /// No earlier token works after this.
  package func replaceKey() throws { try key.withLock { $0 = try .generate() } }

  func issue(boundTo thumbprint: String, at time: Date) throws -> String {
    let now = Int(time.timeIntervalSince1970)
    let claims = TokenClaims(jti: UUID(), iat: now, exp: now + Self.lifetime, cnf: ["jkt": thumbprint])
    return try CompactJWS(header: ["alg": "ES256"], payload: claims, sign: key.withLock { $0 }.rawSignature).text
  }

  func check(_ request: IncomingRequest, at time: Date) throws {
    let now = Int(time.timeIntervalSince1970)
    let text =
      try (try? request.header("X-App-Token")) ?? String(request.header("Authorization").trimmingPrefix("DPoP "))
    let token = try CompactJWS(text.utf8)
    let granted = try WireJSON.decode(TokenClaims.self, from: token.payload)
    guard token.isSigned(by: key.withLock { $0.publicKey }, using: cryptography), now < granted.exp else {
      throw Refusal(word: "invalid_token")
    }
    let proof = try CompactJWS(request.header("DPoP").utf8)
    let header = try WireJSON.decode(ProofHeader.self, from: proof.header)
    let claims = try WireJSON.decode(ProofClaims.self, from: proof.payload)
    guard header.typ == "dpop+jwt", header.alg == "ES256", let signer = P256Point(header.jwk),
      proof.isSigned(by: signer, using: cryptography), signer.thumbprint(using: cryptography) == granted.cnf["jkt"],
      claims.htm == request.parts.method, claims.htu == request.address, abs(claims.iat - now) <= 60,
      claims.ath == Data(sha256(Array(text.utf8))).base64URL, usedProofs.withLock({ $0.insert(claims.jti).inserted })
    else { throw Refusal(word: "invalid_dpop_proof") }
    guard claims.nonce == nonce.withLock({ $0 }) else { throw Refusal(word: "use_dpop_nonce") }
  }
}
