import PinwatchAttest
import PinwatchCore
import PinwatchFormats
import PinwatchHTTP
import PinwatchPKI
import PinwatchServerStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Service {
  func issueToken(_ request: ServerRequest) async throws -> ServerResponse {
    let (appID, account) = try (appID(of: request), account(of: request))
    let (thumbprint, signer) = try readBinding(Fields(request.body))
    let keyID = try request.bytes(inHeader: "x-attest-key-id")
    let assertion: Assertion
    do {
      assertion = try await attestService(for: appID).verify(
        AttestRequest(method: request.method, path: settings.pathPrefix + request.target, body: Data(request.body)),
        assertion: request.bytes(inHeader: "x-attest-assertion"), keyID: keyID,
        challenge: request.bytes(inHeader: "x-attest-challenge"), account: account, purpose: "token")
    } catch let failure as AttestFailure {
      throw Refusal(
        failure, kinds: [.unknownKey: .unknownKey, .challenge: .stale, .counter: .stale, .malformed: .malformed])
    }
    let identity = Visitor.Identity(keyID: keyID, account: account, risk: try await checkStanding(ofKey: keyID))
    let now = Date()
    if let signer {
      try await store.register(signer: Data(signer.bytes), thumbprint: thumbprint, forKey: keyID, at: now)
    }
    let version = try assertion.extensions.bundleVersion ?? request.header("x-app-version")
    let issued = Int(now.timeIntervalSince1970)
    let token = AppToken(
      appID: appID, identity: identity, thumbprint: thumbprint, version: version.map { String($0.prefix(64)) },
      expiry: issued + settings.tokenLifetime)
    let text = try token.signed(by: keyring.signingKey(at: now), issuer: settings.issuer, at: issued)
    return ServerResponse(json: .object(["token": .string(text), "expiresIn": .number(settings.tokenLifetime)]))
  }

  func listTokenKeys(_ request: ServerRequest) -> ServerResponse {
    let keys: [DocumentValue] = keyring.keys.map { key in
      let jwk = key.privateKey.publicKey.jwk
      return .object([
        "kid": .string(key.id), "use": .string("sig"), "alg": .string("ES256"), "kty": .string(jwk.kty),
        "crv": .string(jwk.crv), "x": .string(jwk.x), "y": .string(jwk.y),
      ])
    }
    let json = DocumentValue.object(["keys": .array(keys)]).json
    return ServerResponse(
      type: "application/json", caching: "max-age=\(TokenKeyring.cacheTime)", body: Array(json.utf8))
  }

  func rotateTokenKey(_ request: ServerRequest) async throws -> ServerResponse {
    let fields = try Fields(request.body.isEmpty ? Array("{}".utf8) : request.body)
    let dropsOthers = try fields.optional("dropOthers", "true or false", \.bool) ?? false
    let delay = try fields.optional("delay", "a number of seconds up to 86400") { node in
      node.integer.flatMap { (0...86_400).contains($0) ? $0 : nil }
    }
    let start = Date() + TimeInterval(dropsOthers ? 0 : delay ?? TokenKeyring.usualDelay)
    try await keyring.rotate(starting: start, dropsOthers: dropsOthers)
    log.write(Log.Entry("token-key-added"))
    return ServerResponse(201, json: .object(["kid": .stringOrNull(keyring.keys.last?.id)]))
  }

  /// The thumbprint to which the token is bound, and the key itself if the app registers it for signed requests.
  private func readBinding(_ fields: Fields) throws(Refusal) -> (thumbprint: String, signer: P256Point?) {
    let thumbprint = try fields.required("jkt", "a SHA-256 thumbprint in base64url") { node in
      node.string.flatMap { Data(base64URL: $0)?.count == 32 ? $0 : nil }
    }
    let signer = try fields.optional("jwk", "the public P-256 key whose thumbprint is 'jkt'") { node in
      P256Point(jwk: node).flatMap { point in
        point.thumbprint(using: OpenSSLCryptography()) == thumbprint && P256Key(point: point.bytes) != nil ? point : nil
      }
    }
    return (thumbprint, signer)
  }
}

extension ServerRequest {
  fileprivate func bytes(inHeader name: String) throws -> Data {
    guard let bytes = try header(name).flatMap({ Data(base64Encoded: $0) }) else {
      throw Refusal.malformed("it has no base64 in the header \(name)")
    }
    return bytes
  }
}
