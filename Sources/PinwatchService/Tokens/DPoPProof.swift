import PinwatchCore
import PinwatchFormats
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A DPoP proof (RFC 9449) that has passed every check but the one for replay.
struct DPoPProof {
  /// How far its time may be from the server's, either way.
  static let window: TimeInterval = 60
  /// It can be dated a window ahead, is good for one more, and another instance's clock may differ by a third.
  static let memoryTime: TimeInterval = 3 * window

  /// Stands for its key and its `jti`. Two honest proofs share one about once in 10^13 requests.
  let id: Int64

  /// - Parameter tokenDigest: The SHA-256 of the token's text.
  init(_ text: String, for request: OriginalRequest, token: AppToken, tokenDigest: [UInt8], at time: Date)
    throws(Refusal)
  {
    guard let jwt = SignedJWT(text), jwt.header["typ"]?.string == "dpop+jwt",
      let point = jwt.header["jwk"].flatMap(P256Point.init(jwk:)), let jti = jwt.claims["jti"]?.string, !jti.isEmpty,
      case .number(let written) = jwt.claims["iat"]?.value, let issued = Double(written)
    else { throw Refusal(.rejected, "proof", "its proof is not a DPoP proof in ES256") }
    guard point.thumbprint(using: OpenSSLCryptography()) == token.thumbprint else {
      throw Refusal(.rejected, "proof-key", "its proof is not by the key to which its token is bound")
    }
    guard jwt.claims["ath"]?.string == Data(tokenDigest).base64URL else {
      throw Refusal(.rejected, "proof", "its proof was made for another token")
    }
    try Self.checkTarget(of: jwt.claims, against: request)
    guard abs(issued - time.timeIntervalSince1970) <= Self.window else {
      throw Refusal(.rejected, "proof-time", "its proof's time is more than a minute from the server's")
    }
    guard let key = P256Key(point: point.bytes), jwt.isSigned(by: key) else {
      throw Refusal(.rejected, "proof-key", "its proof's signature does not hold")
    }
    id = sha256(point.bytes + jti.utf8).prefix(8).reduce(0) { $0 << 8 | Int64($1) }
  }

  private static func checkTarget(of claims: DocumentValue, against request: OriginalRequest) throws(Refusal) {
    guard claims["htm"]?.string == request.method, let address = claims["htu"]?.string, request.hasAddress(address)
    else {
      throw Refusal(
        .rejected, "proof-target", "its proof was made for another method or URL than the proxy says was asked for")
    }
    // The RFC leaves the query out, so only a proof that has this claim is held to it.
    if let hash = claims["qh"], hash.string != request.query.map({ Data(sha256(Array($0.utf8))).base64URL }) {
      throw Refusal(.rejected, "proof-target", "its proof was made for another query")
    }
  }
}
