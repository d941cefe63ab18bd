import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What forward-auth makes of a stranger's text before it asks the store. The fuzzer comes in here, with no listener.
package struct ForwardAuthParsers {
  private let policy: Policy

  package init(policy bytes: [UInt8], appIDs: [String]) throws(PinwatchError) {
    policy = try PolicyReader(file: "policy", appIDs: appIDs).read(bytes, mode: .enforce)
  }

  /// The thumbprint in a token that the key has signed.
  package static func findThumbprint(inToken text: String, signedBy key: P256Key) -> String? {
    guard let jwt = SignedJWT(text), let token = AppToken(claims: jwt.claims), jwt.isSigned(by: key) else { return nil }
    return token.thumbprint
  }

  /// Throws unless the proof holds for a GET of the URL with the token, whose own signature is not looked at.
  package static func check(proof: String, token text: String, url: String, at time: Date) throws {
    guard let jwt = SignedJWT(text), let token = AppToken(claims: jwt.claims) else {
      throw Refusal.malformed("its token cannot be read")
    }
    let original = try OriginalRequest(method: "GET", url: url, from: .nginx)
    _ = try DPoPProof(proof, for: original, token: token, tokenDigest: sha256(Array(text.utf8)), at: time)
  }

  /// Whether a GET of the URL is refused if it has no token. Throws if the URL cannot be read.
  package func refusesStranger(at url: String) throws -> Bool {
    let original = try OriginalRequest(method: "GET", url: url, from: .nginx)
    let ruling = policy.rule(on: Visitor(), method: original.method, target: original.target)
    return ruling.isEnforced && ruling.refusal != nil
  }
}
