import Foundation
import PinwatchCore

/// A token, and the signing key to which it is bound. It is kept in memory only.
struct BoundToken: Sendable {
  let text: String
  let signer: Signer
  let received: Date
  let lifetime: TimeInterval
  /// How far the server's clock is ahead of the device's. Without it, a wrong clock would spoil every proof.
  let clockOffset: TimeInterval
}

/// Gets one token for all callers, and renews it before it expires.
final class TokenKeeper: Sendable {
  private struct Claims: Decodable {
    let iat: UInt32
  }

  /// Shares of a token's life. Between the two, it is still used while the next is fetched.
  private static let renewalAge: Double = 0.8
  private static let usableAge: Double = 0.95

  private let key: DeviceKey
  private let asserter: Asserter
  private let server: AttestServer
  private let clock: any DeviceClock
  private let held: Locked<BoundToken?> = Locked(nil)
  private let fetching: SharedWork<BoundToken> = SharedWork()

  init(key: DeviceKey, asserter: Asserter, server: AttestServer, clock: any DeviceClock) {
    self.key = key
    self.asserter = asserter
    self.server = server
    self.clock = clock
  }

  var running: Task<BoundToken, any Error>? { fetching.current }

  func freshToken() async throws -> BoundToken {
    let now = clock.now
    guard let token = held.withLock({ $0 }), token.received.isWithin(Self.usableAge * token.lifetime, before: now)
    else {
      return try await renew().waitForValue()
    }
    if !token.received.isWithin(Self.renewalAge * token.lifetime, before: now) { renew() }
    return token
  }

  /// A token of any age, which shows that the server has been told of the signing key.
  func registration() async throws -> BoundToken {
    if let token = held.withLock({ $0 }) { return token }
    return try await renew().waitForValue()
  }

  /// A caller can only give up the token that failed it.
  func discard(_ token: BoundToken) {
    held.withLock { if $0?.text == token.text { $0 = nil } }
  }

  func forget() async throws {
    _ = await running?.result
    try await key.delete()
    held.withLock { $0 = nil }
  }

  @discardableResult
  private func renew() -> Task<BoundToken, any Error> {
    fetching.join { [self] in
      let signer = try await key.signer()
      let reply = try await asserter.send(server.tokenRequest(boundTo: signer), purpose: "token")
      let given = try server.read(AttestServer.Token.self, from: reply, about: "the request for a token")
      let now = clock.now
      let issued = try? WireJSON.decode(Claims.self, from: CompactJWS(given.token.utf8).payload).iat
      let token = BoundToken(
        text: given.token, signer: signer, received: now, lifetime: given.expiresIn,
        clockOffset: issued.map { TimeInterval($0) - now.timeIntervalSince1970 } ?? 0)
      held.withLock { $0 = token }
      return token
    }
  }
}
