import PinwatchCore
import PinwatchFormats
import PinwatchPKI

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What a token says. Backends read these claims, so their names never change.
struct AppToken: Sendable {
  private struct Claims: Encodable {
    let iss: String
    let aud: String
    let sub: String
    let iat: Int
    let exp: Int
    let cnf: [String: String]
    let account: String?
    let risk: Int?
    let appVersion: String?
  }

  let appID: String
  let identity: Visitor.Identity
  /// The thumbprint of the key that has to sign each proof.
  let thumbprint: String
  let version: String?
  let expiry: Int

  func signed(by key: TokenKeyring.Key, issuer: String, at time: Int) throws -> String {
    let claims = Claims(
      iss: issuer, aud: appID, sub: identity.keyID.base64URL, iat: time, exp: expiry, cnf: ["jkt": thumbprint],
      account: identity.account.isEmpty ? nil : identity.account, risk: identity.risk, appVersion: version)
    let header = ["alg": "ES256", "typ": "JWT", "kid": key.id]
    return try CompactJWS(header: header, payload: claims, sign: key.privateKey.rawSignature).text
  }
}

extension AppToken {
  init?(claims: DocumentValue) {
    guard let appID = claims["aud"]?.string, let keyID = claims["sub"]?.string.flatMap(Data.init(base64URL:)),
      let thumbprint = claims["cnf"]?["jkt"]?.string, let expiry = claims["exp"]?.integer
    else { return nil }
    let identity = Visitor.Identity(
      keyID: keyID, account: claims["account"]?.string ?? "", risk: claims["risk"]?.integer)
    self.init(
      appID: appID, identity: identity, thumbprint: thumbprint, version: claims["appVersion"]?.string, expiry: expiry)
  }
}
