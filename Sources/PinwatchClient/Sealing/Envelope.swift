import Foundation
import PinwatchCore

/// One sealed body, with the key that opens the reply to it.
struct Envelope {
  /// What to send in place of the body.
  let json: Data
  private let replyKey: [UInt8]
  private let associatedData: [UInt8]
  private let cryptography: any DeviceCryptography

  init(sealing parts: RequestParts, to key: PinUpdate.SealingKey, using cryptography: any DeviceCryptography) throws {
    guard !["GET", "HEAD"].contains(parts.method) else {
      throw ClientSetupError("a \(parts.method) request has no body to seal; use POST")
    }
    self.cryptography = cryptography
    associatedData = SealedBody.associatedData(method: parts.method, path: parts.path)
    guard let sealed = try? cryptography.seal(parts.body, to: key.key, associatedData: associatedData) else {
      throw ClientSetupError("nothing can be sealed to the key '\(key.id)'; check that it is the server's P-256 key")
    }
    replyKey = sealed.replyKey
    json = try WireJSON.encode(
      SealedBody.Request(kid: key.id, enc: sealed.encapsulatedKey, ciphertext: sealed.ciphertext))
  }

  /// A gateway cannot seal its own errors, so those are handed on as they are. A success always has to be sealed.
  func open(_ reply: Reply) throws(AttestError) -> Reply {
    let sealed = try? WireJSON.decode(SealedBody.Reply.self, from: reply.body)
    if sealed == nil, !reply.isSuccess { return reply }
    guard let sealed, let body = try? cryptography.open(sealed, key: replyKey, associatedData: associatedData) else {
      throw AttestError(.rejected, "the reply to a sealed request was not sealed by the server, so it was discarded")
    }
    return Reply(body: body, response: reply.response)
  }
}
