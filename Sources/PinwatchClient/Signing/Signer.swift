import Foundation
import PinwatchCore

/// A signing key that is ready for use, and the two things that it signs. Each call draws a new nonce.
struct Signer: Sendable {
  private struct ProofHeader: Encodable {
    let typ: String = "dpop+jwt"
    let alg: String = "ES256"
    let jwk: P256Point.JWK
  }

  private struct ProofClaims: Encodable {
    let jti: String
    let htm: String
    let htu: String
    let iat: Int
    let ath: String?
    let nonce: String?
    /// RFC 9449 covers neither the query nor the body. These are their hashes, for a server that wants to.
    let qh: String?
    let bh: String?
  }

  let publicKey: P256Point
  /// The key's RFC 7638 thumbprint.
  let id: String
  private let key: StoredKey
  private let cryptography: any DeviceCryptography

  /// Throws unless the key can sign.
  init(_ key: StoredKey, using cryptography: any DeviceCryptography) throws {
    self.key = key
    self.cryptography = cryptography
    publicKey = try cryptography.publicKey(of: key)
    id = publicKey.thumbprint(using: cryptography)
    _ = try cryptography.rawSignature(of: Array("pinwatch key test".utf8), by: key)
  }

  /// The headers of a signed request.
  func signatureHeaders(for parts: RequestParts, at time: Date) throws -> [String: String] {
    let unixTime = Int(time.timeIntervalSince1970)
    let nonce = Self.makeNonce()
    let request = SignedRequest(
      method: parts.method, path: parts.path, unixTime: unixTime, nonce: nonce, body: parts.body)
    guard let signature = ECDSASignature.der(fromRaw: try sign(request.signedText(using: cryptography))) else {
      throw AttestError(.retryLater, "the device's key gave a signature of the wrong length")
    }
    return [
      "X-Key-Id": id, "X-Timestamp": String(unixTime), "X-Nonce": nonce,
      "X-Signature": Data(signature).base64EncodedString(),
    ]
  }

  /// A DPoP proof, as RFC 9449 defines it.
  func proof(for parts: RequestParts, token: String?, serverNonce: String?, at time: Date) throws -> String {
    let claims = ProofClaims(
      jti: Self.makeNonce(), htm: parts.method, htu: parts.address, iat: Int(time.timeIntervalSince1970),
      ath: token.map { hash($0.utf8) }, nonce: serverNonce, qh: parts.query.map { hash($0.utf8) },
      bh: parts.body.isEmpty ? nil : hash(parts.body))
    return try CompactJWS(header: ProofHeader(jwk: publicKey.jwk), payload: claims, sign: sign).text
  }

  private func sign(_ message: [UInt8]) throws -> [UInt8] {
    do {
      return try cryptography.rawSignature(of: message, by: key)
    } catch {
      throw AttestError(.retryLater, "the device's key could not sign", cause: error)
    }
  }

  private func hash(_ bytes: some Sequence<UInt8>) -> String { Data(cryptography.sha256(Array(bytes))).base64URL }

  /// The standard library's generator is a cryptographic one, and has no status that could be overlooked.
  private static func makeNonce() -> String { Data((0..<16).map { _ in UInt8.random(in: .min ... .max) }).base64URL }
}
