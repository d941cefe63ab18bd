import PinwatchAttest
import PinwatchFormats
import PinwatchHTTP
import PinwatchServerStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// For backends that get an asserted or a signed request, and keep its body to themselves.
extension Service {
  /// What the two routes share.
  private struct Question {
    let appID: String
    let account: String
    let request: AttestRequest
    let claimedVersion: String?

    /// With no proof yet.
    var visitor: Visitor { Visitor(appID: appID, version: claimedVersion) }
  }

  func verifyAssertion(_ request: ServerRequest) async throws -> ServerResponse {
    let fields = try Fields(request.body)
    let question = try readQuestion(fields, in: request)
    guard fields.has("keyId") || fields.has("assertion") else { return try answer(question, from: question.visitor) }
    let (keyID, purpose) = try (fields.bytes("keyId"), fields.text("purpose"))
    let (assertion, challenge) = try (fields.bytes("assertion"), fields.bytes("challenge"))
    return try await answer(question) {
      let verified = try await attestService(for: question.appID).verify(
        question.request, assertion: assertion, keyID: keyID, challenge: challenge, account: question.account,
        purpose: purpose)
      return (keyID, verified.extensions.bundleVersion)
    }
  }

  func verifySignature(_ request: ServerRequest) async throws -> ServerResponse {
    let fields = try Fields(request.body)
    let question = try readQuestion(fields, in: request)
    guard fields.has("keyId") || fields.has("signature") else { return try answer(question, from: question.visitor) }
    let (thumbprint, nonce, signature) = try (fields.text("keyId"), fields.text("nonce"), fields.bytes("signature"))
    // A backend may pass the header on as it came.
    let time = try fields.required("timestamp", "a whole number") { $0.integer ?? $0.string.flatMap { Int($0) } }
    return try await answer(question) {
      guard
        let signer = try await store.signer(thumbprint: thumbprint, appID: question.appID, account: question.account)
      else { throw AttestFailure(.unknownKey, "this account has not registered the signing key") }
      try await SignedRequestVerifier(store: store).verify(
        question.request, unixTime: time, nonce: nonce, signature: signature, publicKey: signer.publicKey)
      return (signer.keyID, nil)
    }
  }

  private func readQuestion(_ fields: Fields, in request: ServerRequest) throws -> Question {
    try Question(
      appID: appID(of: request), account: fields.optionalText("account") ?? "",
      request: AttestRequest(
        method: fields.text("method"), path: fields.text("path"), bodySHA256: fields.digest("bodySha256")),
      claimedVersion: fields.optionalText("appVersion"))
  }

  /// - Parameter verify: Gives the attested key behind the request, and the app's version if that was proved.
  private func answer(_ question: Question, verify: () async throws -> (keyID: Data, version: String?)) async throws
    -> ServerResponse
  {
    var visitor = question.visitor
    do {
      let (keyID, version) = try await verify()
      visitor.version = version ?? visitor.version
      visitor.proof = .verified(
        Visitor.Identity(keyID: keyID, account: question.account, risk: try await checkStanding(ofKey: keyID)))
    } catch {
      let refusal = Refusal(error)
      guard refusal.kind == .rejected else { throw refusal }
      visitor.proof = .invalid(refusal)
    }
    return try answer(question, from: visitor)
  }

  private func answer(_ question: Question, from visitor: Visitor) throws(Refusal) -> ServerResponse {
    let ruling = policy.current.rule(on: visitor, method: question.request.method, target: question.request.path)
    tally.add(ruling, on: visitor)
    if var refusal = ruling.refusal {
      refusal.isEnforced = ruling.isEnforced
      throw refusal
    }
    return ServerResponse(
      json: .object([
        "keyId": visitor.identity.map { .string($0.keyID.base64EncodedString()) }, "account": .string(question.account),
        "risk": .numberOrNull(visitor.identity?.risk), "appVersion": .stringOrNull(visitor.version),
      ]))
  }
}
