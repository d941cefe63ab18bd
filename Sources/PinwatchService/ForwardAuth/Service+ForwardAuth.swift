import PinwatchHTTP
import PinwatchPKI
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Service {
  /// Proxies differ in what they make of other statuses, so the answer is only ever 200, 401 or 503.
  func authorise(_ request: ServerRequest) async throws -> ServerResponse {
    guard let proxy = settings.proxy else { throw Refusal.turnedOff(without: .behind) }
    var visitor = Visitor(appID: try? appID(of: request), version: try? request.header("x-app-version"))
    var original: OriginalRequest?
    do {
      let asked = try OriginalRequest(askedAboutIn: request, by: proxy)
      original = asked
      try await identify(&visitor, from: request, about: asked)
    } catch {
      visitor.proof = .invalid(Refusal(error))
    }
    let ruling = policy.current.rule(on: visitor, method: original?.method, target: original?.target)
    let response = Self.answer(ruling, on: visitor)
    record(ruling, on: visitor, status: response.status)
    return response
  }

  private func identify(_ visitor: inout Visitor, from request: ServerRequest, about original: OriginalRequest)
    async throws
  {
    // A store that has stalled must not make every request to the API wait, least of all those that are only observed.
    if let problem = storeProblem.withLock({ $0 }) { throw problem }
    // A token that comes as a plain Bearer is not looked at: that header is the app's own.
    guard let text = try request.header("x-app-token") ?? request.credential(scheme: "dpop") else {
      // While the store is down nothing passes, not even what the policy would let in unchecked.
      try await store.ping()
      visitor.proof = try request.header("x-attest-unsupported") == "1" ? .unsupported : .missing
      return
    }
    let now = Date()
    let digest = sha256(Array(text.utf8))
    let token = try await tokens.read(text, digest: digest)
    try check(token, for: request, at: now)
    visitor.appID = token.appID
    visitor.version = token.version
    guard let written = try request.header("dpop") else { throw Refusal(.rejected, "proof", "it has no DPoP proof") }
    let proof = try DPoPProof(written, for: original, token: token, tokenDigest: digest, at: now)
    switch try await store.spendProof(proof.id, keyID: token.identity.keyID, expiry: now + DPoPProof.memoryTime) {
    case .fresh: visitor.proof = .verified(token.identity)
    case .replayed: throw Refusal(.rejected, "proof-replay", "its proof has been used before")
    case .revoked: throw Refusal.revoked
    }
  }

  private func check(_ token: AppToken, for request: ServerRequest, at time: Date) throws {
    guard time.timeIntervalSince1970 < TimeInterval(token.expiry) else {
      throw Refusal(.rejected, "expired", "its token has expired")
    }
    guard settings.appIDs.contains(token.appID), try request.header("x-app-id") ?? token.appID == token.appID else {
      throw Refusal(.rejected, "app-id", "its token is for another app")
    }
    guard try account(of: request).utf8.elementsEqual(token.identity.account.utf8) else {
      throw Refusal(.rejected, "account", "its token is for another account than the gateway names")
    }
  }

  /// Every header is always there, so that the proxy overwrites any copy that the client sent.
  private static func answer(_ ruling: Policy.Ruling, on visitor: Visitor) -> ServerResponse {
    let identity = ruling.refusal == nil ? visitor.identity : nil
    var response = ServerResponse(
      200,
      headers: [
        ("X-Attest-Status", status(of: visitor, under: ruling)),
        ("X-Attest-Key-Id", identity?.keyID.base64EncodedString() ?? ""), ("X-Attest-Account", identity?.account ?? ""),
        ("X-Attest-Risk", identity?.risk.map(String.init) ?? ""), ("Cache-Control", "no-store"),
      ])
    guard let refusal = ruling.refusal, ruling.isEnforced else { return response }
    guard refusal.kind != .unavailable else {
      let unavailable = refusal.response(withReason: false)
      return ServerResponse(503, headers: response.headers.dropLast() + unavailable.headers, body: unavailable.body)
    }
    response.status = 401
    let error = refusal.reason.hasPrefix("proof") ? "invalid_dpop_proof" : "invalid_token"
    let hasSentNothing = ["missing", "unsupported"].contains(refusal.reason)
    response.headers.append(
      ("WWW-Authenticate", "DPoP algs=\"ES256\"" + (hasSentNothing ? "" : ", error=\"\(error)\"")))
    return response
  }

  private static func status(of visitor: Visitor, under ruling: Policy.Ruling) -> String {
    switch visitor.proof {
    case .verified: ruling.refusal == nil ? "verified" : "invalid"
    case .missing: "missing"
    case .unsupported: "unsupported"
    case .invalid: "invalid"
    }
  }

  private func record(_ ruling: Policy.Ruling, on visitor: Visitor, status: Int) {
    tally.add(ruling, on: visitor)
    metrics.count(
      .decisions, [ruling.route, ruling.isEnforced ? "enforce" : "observe", Self.status(of: visitor, under: ruling)])
    guard let refusal = ruling.refusal else { return }
    metrics.count(.refusals, ["/v1/auth", refusal.reason])
    var entry = Log.Entry(refusal, route: "/v1/auth", status: status)
    entry.event = ruling.isEnforced ? entry.event : "would-refuse"
    entry.rule = ruling.route
    entry.app = visitor.appID
    log.write(entry)
  }
}
