import PinwatchAttest
import PinwatchCore
import PinwatchFormats
import PinwatchHTTP
import PinwatchServerStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Service {
  func issueChallenge(_ request: ServerRequest) async throws -> ServerResponse {
    let (appID, account) = try (appID(of: request), account(of: request))
    let purpose = try Fields(request.body).required("purpose", "a word of up to 64 characters") { node in
      node.string.flatMap { (1...64).contains($0.utf8.count) ? $0 : nil }
    }
    if purpose == "enrol" { try checkTurnToEnrol(of: request, account: account) }
    try await limitAddress(of: request, for: "challenge")
    try await limitAccount(account, of: appID)
    let attest = attestService(for: appID)
    let challenge =
      purpose == "enrol"
      ? try await attest.enrolmentChallenge(account: account)
      : try await attest.requestChallenge(account: account, purpose: purpose)
    return ServerResponse(
      json: .object([
        "challenge": .string(challenge.base64EncodedString()), "expiresIn": .number(Int(attest.challengeLifetime)),
      ]))
  }

  func enrol(_ request: ServerRequest) async throws -> ServerResponse {
    let (appID, account) = try (appID(of: request), account(of: request))
    let fields = try Fields(request.body)
    let (keyID, attestation, challenge) = try (
      fields.digest("keyId"), fields.bytes("attestation"), fields.bytes("challenge")
    )
    // An attestation is verified before its challenge is looked up, which costs more than any other request.
    try await limitAddress(of: request, for: "enrolment")
    do {
      try await attestService(for: appID).enrol(
        attestation: attestation, keyID: keyID, challenge: challenge, account: account)
    } catch let failure as AttestFailure {
      throw Refusal(failure, kinds: [.challenge: .stale, .malformed: .malformed])
    }
    metrics.count(.enrolments, [appID])
    var entry = Log.Entry("enrolled")
    entry.app = appID
    // The key is stored by now, so failing to count must not fail the request.
    entry.accountKeys = account.isEmpty ? nil : try? await store.countKeys(account: account)
    entry.keyId = keyID.base64EncodedString()
    log.write(entry)
    return ServerResponse(201)
  }

  func tellWhetherEnrolled(_ request: ServerRequest) async throws -> ServerResponse {
    let (appID, account) = try (appID(of: request), account(of: request))
    guard let id = Data(base64URL: String(request.path.trimmingPrefix("/v1/keys/"))),
      let key = try await store.key(withID: id, in: settings.environment), key.appID == appID,
      key.account.utf8.elementsEqual(account.utf8)
    else { throw Refusal(.notFound, "unknown-key", "this account has not enrolled the key") }
    return ServerResponse(json: .object(["enrolled": .bool(true)]))
  }

  func revoke(_ request: ServerRequest) async throws -> ServerResponse {
    let fields = try Fields(request.body)
    let keyID = try fields.optional("keyId", "base64, or a token's sub") {
      $0.base64Data ?? $0.string.flatMap(Data.init(base64URL:))
    }
    let account = try fields.optionalText("account")
    // An empty account alone would be every anonymous install.
    guard keyID != nil || account?.isEmpty == false else { throw Refusal.malformed("give 'keyId', 'account' or both") }
    let revoked = try await store.revoke(keyID: keyID, account: account, at: Date()).map { $0.base64EncodedString() }
    guard !revoked.isEmpty else { throw Refusal(.notFound, "unknown-key", "no such key is enrolled") }
    for id in revoked {
      var entry = Log.Entry("revoked")
      entry.keyId = id
      log.write(entry)
    }
    return ServerResponse(json: .object(["revoked": .strings(revoked)]))
  }

  /// Throws if the key has been revoked.
  /// - Returns: Its fraud metric, if that is known.
  func checkStanding(ofKey id: Data) async throws -> Int? {
    let standing = try await store.standing(ofKey: id)
    guard !standing.isRevoked else { throw Refusal.revoked }
    return standing.risk
  }
}

extension Refusal {
  static let revoked: Refusal = Refusal(.rejected, "revoked", "its key has been revoked")

  /// - Parameter kinds: The reasons on which an app can act. Any other is a plain rejection.
  init(_ failure: AttestFailure, kinds: [AttestFailure.Reason: Kind]) {
    self.init(kinds[failure.reason] ?? .rejected, failure.reason.description, failure.message)
  }
}
