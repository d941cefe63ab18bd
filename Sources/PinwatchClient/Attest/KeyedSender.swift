import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends requests that the device's signing key vouches for. They need no challenge, so any number can go at once.
final class KeyedSender: Sendable {
  private let tokens: TokenKeeper
  private let courier: Courier
  private let usesAuthorizationHeader: Bool
  private let clock: any DeviceClock
  /// The last `DPoP-Nonce` of each host.
  private let serverNonces: Locked<[String?: String]> = Locked([:])

  init(tokens: TokenKeeper, courier: Courier, usesAuthorizationHeader: Bool, clock: any DeviceClock) {
    self.tokens = tokens
    self.courier = courier
    self.usesAuthorizationHeader = usesAuthorizationHeader
    self.clock = clock
  }

  /// With a token and a DPoP proof. It is repeated once for a new nonce, and once for a new token.
  func sendWithToken(_ draft: Draft) async throws -> Reply {
    let host = draft.request.url?.host()
    var mayTakeNonce = true
    var mayRenewToken = true
    while true {
      let token = try await tokens.freshToken()
      let reply = try await courier.send(draft) { try headers(presenting: token, for: $0, at: host) }
      if let nonce = reply.header("DPoP-Nonce") { serverNonces.withLock { $0[host] = nonce } }
      // Any other 401 is about the app's own sign-in.
      guard reply.status == 401, let demand = reply.header("WWW-Authenticate")?.lowercased(), demand.contains("dpop")
      else { return reply }
      if demand.contains("use_dpop_nonce"), mayTakeNonce {
        mayTakeNonce = false
      } else if mayRenewToken {
        mayRenewToken = false
        tokens.discard(token)
      } else {
        throw reply.error(about: "a new token")
      }
    }
  }

  /// With a signature over the whole request. If the server does not know the key, or finds the time wrong, the key is
  /// registered again and the request repeated once.
  func sendSigned(_ draft: Draft) async throws -> Reply {
    var mayRepeat = true
    while true {
      let token = try await tokens.registration()
      let reply = try await courier.send(draft) { parts in
        try token.signer.signatureHeaders(for: parts, at: clock.now + token.clockOffset)
      }
      guard reply.refusal == .unknownKey || reply.refusal == .stale else { return reply }
      guard mayRepeat else { throw reply.error(about: "the signature") }
      mayRepeat = false
      tokens.discard(token)
    }
  }

  private func headers(presenting token: BoundToken, for parts: RequestParts, at host: String?) throws -> [String:
    String]
  {
    let nonce = serverNonces.withLock { $0[host] }
    let proof = try token.signer.proof(
      for: parts, token: token.text, serverNonce: nonce, at: clock.now + token.clockOffset)
    return usesAuthorizationHeader
      ? ["DPoP": proof, "Authorization": "DPoP \(token.text)"] : ["DPoP": proof, "X-App-Token": token.text]
  }
}
