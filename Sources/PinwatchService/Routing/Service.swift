import PinwatchAttest
import PinwatchFormats
import PinwatchHTTP
import PinwatchKit
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What the routes share. Each group of routes is an extension of it, and these two tables list them all.
struct Service: Sendable {
  let settings: Settings
  let store: ServerStore
  let roots: AttestRoots
  let policy: PolicySource
  let keyring: TokenKeyring
  let tokens: TokenReader
  let explainer: ReportExplainer
  let apple: AppleServices?
  let tally: OutcomeTally
  let metrics: Metrics
  let log: Log
  /// Why the store failed its last check, if it did.
  let storeProblem: Locked<Refusal?> = Locked(nil)

  var publicRoutes: [Route] {
    [
      Route("POST", "/v1/challenges", issueChallenge),
      Route("POST", "/v1/keys", enrol),
      Route("GET", "/v1/keys/", tellWhetherEnrolled),
      Route("POST", "/v1/tokens", issueToken),
      Route("GET", "/.well-known/jwks.json", listTokenKeys),
      Route("GET", "/v1/pins/", sendPinUpdate),
      Route("POST", "/v1/reports", takeReport),
      Route("GET", "/healthz", checkHealth),
    ]
  }

  var internalRoutes: [Route] {
    [
      Route(nil, "/v1/auth", authorise),
      Route(nil, "/v1/auth/", authorise),
      Route("POST", "/v1/verify", verifyAssertion),
      Route("POST", "/v1/verify-signature", verifySignature),
      Route("POST", "/v1/unseal", needsToken: true, unseal),
      Route("POST", "/v1/seal-reply", needsToken: true, sealReply),
      Route("POST", "/v1/revocations", needsToken: true, revoke),
      Route("POST", "/v1/token-keys", needsToken: true, rotateTokenKey),
      Route("POST", "/v1/devicecheck/query", needsToken: true, queryBits),
      Route("POST", "/v1/devicecheck/update", needsToken: true, updateBits),
      Route("POST", "/v1/devicecheck/validate", needsToken: true, validateDeviceToken),
      Route("POST", "/v1/app-transactions", needsToken: true, verifyAppTransaction),
      Route("GET", "/v1/report-groups", needsToken: true, listReports),
      Route("GET", "/status", showStatus),
      Route("GET", "/metrics") { _ in ServerResponse(type: "text/plain; version=0.0.4", body: Array(metrics.text.utf8))
      },
      Route("GET", "/healthz", checkHealth),
    ]
  }

  func attestService(for appID: String) -> AttestService {
    var verifier = AttestVerifier(appID: appID)
    verifier.validationCategories = settings.builds
    return AttestService(verifier: verifier, environment: settings.environment, roots: roots, store: store)
  }

  private func checkHealth(_ request: ServerRequest) async throws -> ServerResponse {
    try await store.ping()
    return ServerResponse(json: .object(["status": .string("ok")]))
  }
}
