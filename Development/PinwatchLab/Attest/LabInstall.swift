import PinwatchCore
import PinwatchFormats
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One install of an app, which speaks to `pinwatch-server` step by step, so that any step can be done wrong. It shares
/// no code with `PinwatchClient`.
package final class LabInstall {
  /// What goes into a DPoP proof.
  package struct Proof {
    package var header: [String: DocumentValue]
    package var claims: [String: DocumentValue]
    package var key: P256PrivateKey
  }

  package static let accountHeader: String = "X-Account"
  package static let apiURL: String = "https://api.example.test/orders"

  package let device: LabDevice
  package let signingKey: P256PrivateKey
  /// They go with every request.
  package var headers: [String: String]
  /// That of the last assertion.
  package var counter: UInt32 = 0
  /// Encoded CBOR that each assertion ends with.
  package var extensions: [UInt8] = []
  package var token: String = ""

  package var keyID: String { device.keyID.base64 }
  package var thumbprint: String { signingKey.publicKey.thumbprint(using: OpenSSLCryptography()) }

  package var jwk: DocumentValue {
    let key = signingKey.publicKey.jwk
    return .object(["kty": .string(key.kty), "crv": .string(key.crv), "x": .string(key.x), "y": .string(key.y)])
  }

  package init(_ authority: LabAttestAuthority, account: String? = nil, appID: String = LabDevice.appID) throws {
    device = try LabDevice(authority, appID: appID)
    signingKey = try .generate()
    headers = ["X-App-Version": "412", "X-App-Id": appID]
    headers[Self.accountHeader] = account
  }

  /// An install that has enrolled, and has a token.
  package convenience init(on server: LabServer, account: String? = nil, appID: String = LabDevice.appID) throws {
    try self.init(server.deployment.authority, account: account, appID: appID)
    let enrolled = try server.send(enrolment(on: server))
    guard enrolled.status == 201 else { throw LabError("enrolment failed: \(enrolled)") }
    try renewToken(on: server)
  }

  package func challenge(_ purpose: String, on server: some LabEndpoint) throws -> String {
    try server.send(LabRequest(post: "/v1/challenges", ["purpose": .string(purpose)], headers: headers)).text(
      "challenge")
  }

  package func enrolment(on server: some LabEndpoint, _ change: (inout LabDevice.Attestation) throws -> Void = { _ in })
    throws
    -> LabRequest
  {
    let challenge = try challenge("enrol", on: server)
    let attestation = try device.attest(challenge: [UInt8](base64: challenge) ?? [], change)
    return LabRequest(
      post: "/v1/keys",
      ["keyId": .string(keyID), "attestation": .string(attestation.base64), "challenge": .string(challenge)],
      headers: headers)
  }

  /// The request, with an assertion over it and a new challenge.
  package func asserted(_ request: LabRequest, purpose: String, on server: some LabEndpoint) throws -> LabRequest {
    let challenge = try challenge(purpose, on: server)
    let clientData = [challenge, request.method, request.target, sha256(request.body).base64].joined(separator: "\n")
    counter += 1
    let assertion = try device.assert(clientData: clientData.utf8, counter: counter, extensions: extensions)
    var asserted = request
    asserted.headers = headers.merging([
      "X-Attest-Key-Id": keyID, "X-Attest-Challenge": challenge, "X-Attest-Assertion": assertion.base64,
    ]) { _, new in new }
    return asserted
  }

  package func tokenRequest(on server: some LabEndpoint) throws -> LabRequest {
    try asserted(
      LabRequest(post: "/v1/tokens", ["jkt": .string(thumbprint), "jwk": jwk]), purpose: "token", on: server)
  }

  package func renewToken(on server: some LabEndpoint) throws {
    token = try server.send(tokenRequest(on: server)).text("token")
  }

  /// A new proof for its token.
  package func proof(
    _ method: String = "GET", _ url: String = apiURL, _ change: (inout Proof) throws -> Void = { _ in }
  )
    throws -> String
  {
    var proof = Proof(
      header: ["typ": .string("dpop+jwt"), "alg": .string("ES256"), "jwk": jwk],
      claims: [
        "jti": .string(UUID()), "htm": .string(method), "htu": .string(url.prefix { $0 != "?" }),
        "iat": .number(Int(Date().timeIntervalSince1970)), "ath": .string(Data(sha256(Array(token.utf8))).base64URL),
      ], key: signingKey)
    try change(&proof)
    let signed = [proof.header, proof.claims].map { members in
      let json = DocumentValue(.object(members.map { DocumentValue.Member($0, $1) })).json
      return Data(json.utf8.filter { $0 != UInt8(ascii: "\n") }).base64URL
    }.joined(separator: ".")
    return "\(signed).\(Data(try proof.key.rawSignature(of: Array(signed.utf8))).base64URL)"
  }

  /// What nginx asks about a request that has the token and a new proof.
  package func question(
    _ method: String = "GET", _ url: String = apiURL, _ change: (inout Proof) throws -> Void = { _ in }
  )
    throws -> LabRequest
  {
    let own = [
      "X-Original-Method": method, "X-Original-URL": url, "X-App-Token": token, "DPoP": try proof(method, url, change),
    ]
    return LabRequest("GET", "/v1/auth", headers: headers.merging(own) { _, new in new })
  }
}
