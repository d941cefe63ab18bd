import Foundation
import PinwatchAttest
import PinwatchClient
import PinwatchCore
import PinwatchLab
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The routes that `AttestClient` calls, on the real `PinwatchAttest`, and an API behind each kind of proof: below
/// `/asserted`, `/token`, `/signed` and `/open`. The API echoes its body, and unseals one whose path has `/sealed`.
package final class SimulatedBackend: Sendable {
  private struct Upload: Decodable {
    let keyId: Data
    let attestation: Data
    let challenge: Data
  }

  private struct TokenRequest: Decodable {
    let jkt: String
    let jwk: P256Point.JWK
  }

  package static let host: String = "api.example.test"
  package static let accountHeader: String = "X-Account"

  package let url: URL
  package let tokens: TokenIssuer
  /// The signing keys that devices have registered, by thumbprint.
  package let signingKeys: Locked<[String: P256Point]> = Locked([:])
  package let sealingKeys: Locked<[String: LabKey]> = Locked([:])
  private let acted: Locked<[String]> = Locked([])
  private let workspace: Workspace
  private let store: SQLiteAttestStore
  private let service: AttestService
  private let clock: SimulatedClock

  /// The body of each request that the API acted on.
  package var actions: [String] { acted.withLock { $0 } }

  package init(for phone: SimulatedPhone, appID: String = LabDevice.appID, tls: TLSServer? = nil) throws {
    url = try URL(checking: "https://\(Self.host)")
    tokens = try TokenIssuer()
    workspace = try Workspace()
    store = try SQLiteAttestStore(path: workspace.path(of: "attest.sqlite"))
    let authority = phone.apple.authority
    let roots = try AttestRoots.forTesting(
      attestation: Data(authority.attestationRoot.der), receipt: Data(authority.receiptRoot.der))
    service = AttestService(
      verifier: AttestVerifier(appID: appID), environment: .production, roots: roots, store: store)
    clock = phone.clock
    phone.internet.serve(Self.host, tls: tls) { [self] in try await answer(IncomingRequest($0)) }
  }

  package func keyCount(account: String = "") async throws -> Int { try await store.keys(account: account).count }

  package func removeKeys(account: String = "") async throws { try await store.removeKeys(account: account) }

  private func answer(_ request: IncomingRequest) async throws -> Reply {
    do {
      return try await route(request)
    } catch let failure as AttestFailure {
      switch failure.reason {
      case .unknownKey: return try Reply(409, error: "unknown-key")
      case .challenge, .counter, .time, .replay: return try Reply(409, error: "stale")
      default: return try Reply(403, error: "rejected")
      }
    } catch let refusal as TokenIssuer.Refusal {
      var headers = ["WWW-Authenticate": "DPoP error=\"\(refusal.word)\""]
      headers["DPoP-Nonce"] = tokens.nonce.withLock { $0 }
      return try Reply(401, headers: headers)
    } catch is IncomingRequest.Unreadable {
      return try Reply(400, error: "malformed")
    }
  }

  private func route(_ request: IncomingRequest) async throws -> Reply {
    let path = request.parts.path
    switch path {
    case "/v1/challenges": return try await issueChallenge(request)
    case "/v1/keys": return try await enrol(request)
    case "/v1/tokens": return try await issueToken(request)
    case _ where path.hasPrefix("/v1/keys/"):
      let id = Data(base64URL: String(path.trimmingPrefix("/v1/keys/")))
      return try Reply(try await store.keys(account: request.account).contains { $0.id == id } ? 200 : 404)
    case _ where path.hasPrefix("/asserted"): try await checkAssertion(request, purpose: "payment")
    case _ where path.hasPrefix("/token"): try tokens.check(request, at: clock.trueTime)
    case _ where path.hasPrefix("/signed"): try await checkSignature(request)
    case _ where path.hasPrefix("/open"): break
    default: return try Reply(404)
    }
    return try await act(on: request.parts)
  }

  private func issueChallenge(_ request: IncomingRequest) async throws -> Reply {
    let purpose = try request.json([String: String].self)["purpose"] ?? ""
    let challenge =
      purpose == "enrol"
      ? try await service.enrolmentChallenge(account: request.account, at: clock.trueTime)
      : try await service.requestChallenge(account: request.account, purpose: purpose, at: clock.trueTime)
    let json = #"{"challenge": "\#(challenge.base64EncodedString())", "expiresIn": \#(service.challengeLifetime)}"#
    return try Reply(200, Data(json.utf8))
  }

  private func enrol(_ request: IncomingRequest) async throws -> Reply {
    let upload = try request.json(Upload.self)
    try await service.enrol(
      attestation: upload.attestation, keyID: upload.keyId, challenge: upload.challenge, account: request.account,
      at: clock.trueTime)
    return try Reply(201)
  }

  private func issueToken(_ request: IncomingRequest) async throws -> Reply {
    try await checkAssertion(request, purpose: "token")
    let wanted = try request.json(TokenRequest.self)
    signingKeys.withLock { $0[wanted.jkt] = P256Point(wanted.jwk) }
    let token = try tokens.issue(boundTo: wanted.jkt, at: clock.trueTime)
    return try Reply(200, Data(#"{"token": "\#(token)", "expiresIn": \#(TokenIssuer.lifetime)}"#.utf8))
  }

  private func checkAssertion(_ request: IncomingRequest, purpose: String) async throws {
    try await service.verify(
      request.parts, assertion: request.bytes(inHeader: "X-Attest-Assertion"),
      keyID: request.bytes(inHeader: "X-Attest-Key-Id"), challenge: request.bytes(inHeader: "X-Attest-Challenge"),
      account: request.account, purpose: purpose, at: clock.trueTime)
  }

  private func checkSignature(_ request: IncomingRequest) async throws {
    let id = try request.header("X-Key-Id")
    guard let key = signingKeys.withLock({ $0[id] }) else { throw AttestFailure(.unknownKey, "it is not registered") }
    try await SignedRequestVerifier(store: store).verify(
      request.parts, unixTime: Int(request.header("X-Timestamp")) ?? 0, nonce: request.header("X-Nonce"),
      signature: request.bytes(inHeader: "X-Signature"), publicKey: Data(key.bytes), at: clock.trueTime)
  }

  private func act(on request: AttestRequest) async throws -> Reply {
    guard request.path.contains("/sealed") else {
      acted.withLock { $0.append(String(decoding: request.body, as: UTF8.self)) }
      return try Reply(200, request.body)
    }
    let keys = try sealingKeys.withLock { $0 }.mapValues { try LocalSealingKey(pem: $0.privatePEM) }
    let opened = try await SealedBodyOpener(keys: keys).open(request)
    acted.withLock { $0.append(String(decoding: opened.body, as: UTF8.self)) }
    return try Reply(200, opened.sealReply(opened.body))
  }
}
