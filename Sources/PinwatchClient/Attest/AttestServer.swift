import Foundation
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The routes with which a key is enrolled and a token is got. They need no proof themselves, except the last.
final class AttestServer: Sendable {
  struct Challenge: Decodable {
    let challenge: Data
    let expiresIn: TimeInterval
    /// How long to wait if Apple cannot be reached.
    let retryAfter: TimeInterval?
  }

  struct Token: Decodable {
    let token: String
    let expiresIn: TimeInterval
  }

  private struct Upload: Encodable {
    let keyId: String
    let attestation: Data
    let challenge: Data
  }

  private struct TokenRequest: Encodable {
    let jkt: String
    let jwk: P256Point.JWK
  }

  private static let replySizeLimit: Int = 64 << 10
  private static let shortestChallenge: Int = 16

  private let url: URL
  private let courier: Courier
  private let app: AppInfo
  /// The server's own `Retry-After`.
  private let backOff: BackOff

  /// - Parameter name: Stands for the server and the account.
  init(url: URL, name: String, courier: Courier, device: any Device) {
    self.url = url
    self.courier = courier
    app = device.app
    backOff = device.queues.backOff(named: "server \(name)", on: device.clock)
  }

  func challenge(purpose: String) async throws -> Challenge {
    let reply = try await send(draft("POST", "v1/challenges", body: ["purpose": purpose]))
    let challenge = try read(Challenge.self, from: reply, about: "the request for a challenge")
    guard challenge.challenge.count >= Self.shortestChallenge else {
      throw AttestError(.rejected, "the server's challenge is shorter than \(Self.shortestChallenge) bytes")
    }
    return challenge
  }

  func upload(_ attestation: Data, keyID: String, challenge: Data) async throws -> Reply {
    try await send(draft("POST", "v1/keys", body: Upload(keyId: keyID, attestation: attestation, challenge: challenge)))
  }

  func isEnrolled(_ keyID: String) async throws -> Bool {
    guard let id = Data(base64Encoded: keyID)?.base64URL else { return false }
    let request = URLRequest("GET", url.appending(path: "v1/keys/\(id)"), from: app)
    let reply = try await send(Draft(request: request, replySizeLimit: Self.replySizeLimit))
    guard reply.isSuccess || reply.status == 404 else { throw error(from: reply, about: "the question about a key") }
    return reply.isSuccess
  }

  /// The request for a token, which has to be asserted. With its `jwk`, it also registers the signing key.
  func tokenRequest(boundTo signer: Signer) throws -> Draft {
    try draft("POST", "v1/tokens", body: TokenRequest(jkt: signer.id, jwk: signer.publicKey.jwk))
  }

  func read<Value: Decodable>(_ type: Value.Type, from reply: Reply, about subject: String) throws(AttestError) -> Value
  {
    guard reply.isSuccess else { throw error(from: reply, about: subject) }
    guard let value = try? WireJSON.decode(type, from: reply.body) else {
      throw AttestError(.retryLater, "the server's answer to \(subject) is not the expected JSON; check its URL")
    }
    return value
  }

  /// If the reply names a time to wait, the server is left alone until then.
  func error(from reply: Reply, about subject: String) -> AttestError {
    let error = reply.error(about: subject)
    return error.retryAfter == nil ? error : backOff.pause(after: error)
  }

  private func draft(_ method: String, _ path: String, body: some Encodable) throws -> Draft {
    let request = URLRequest(method, url.appending(path: path), json: try WireJSON.encode(body), from: app)
    return Draft(request: request, replySizeLimit: Self.replySizeLimit)
  }

  private func send(_ draft: Draft) async throws -> Reply {
    try backOff.check()
    return try await courier.send(draft)
  }
}
