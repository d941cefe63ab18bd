import PinwatchCore
import PinwatchPKI

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What an app sealed, and the means to answer it.
public struct OpenedBody: Sendable {
  public let body: Data
  let replyKey: [UInt8]
  let associatedData: [UInt8]

  /// The JSON to send back, which only the sender of the request can open. It throws `AttestSetupError`.
  public func sealReply(_ reply: Data) throws -> Data {
    // A replayed request gives the same key, so a nonce that was derived from the request would be used twice.
    let nonce = (0..<SealedBody.nonceLength).map { _ in UInt8.random(in: .min ... .max) }
    do {
      let ciphertext = try AESGCM(key: replyKey, nonce: nonce).seal(Array(reply), associatedData: associatedData)
      return try WireJSON.encode(SealedBody.Reply(nonce: Data(nonce), ciphertext: Data(ciphertext)))
    } catch {
      throw AttestSetupError.openSSLFailed(at: "sealing a reply of \(reply.count) bytes")
    }
  }
}

/// Keeps the body and the key out of a log into which the value is printed.
extension OpenedBody: CustomReflectable {
  public var customMirror: Mirror { Mirror(self, children: ["byteCount": body.count]) }
}
