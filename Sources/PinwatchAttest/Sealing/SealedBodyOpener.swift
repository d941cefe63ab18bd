import PinwatchCore
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Opens the bodies that apps have encrypted to the server with HPKE. Anyone can seal a body, or send one again, so
/// verify the request's assertion or signature first.
public struct SealedBodyOpener: Sendable {
  /// The most bytes that a request's body may have as it is sent. Base64 makes that a third more than what was sealed.
  public var sizeLimit: Int = 1 << 20

  private let keys: [String: any SealingKey]

  /// - Parameter keys: By the ids that apps send as `kid`.
  public init(keys: [String: any SealingKey]) {
    self.keys = keys
  }

  /// It throws `AttestFailure` to refuse the client. Any other error is the server's own: the one that the key threw,
  /// or an `AttestSetupError`.
  public func open(_ request: AttestRequest) async throws -> OpenedBody {
    let sealed = try read(request.body)
    let name = String(sealed.kid.unicodeScalars.prefix(64)).quoted
    guard let key = keys[sealed.kid] else {
      throw AttestFailure(.sealingKey, "the body is sealed to the key \(name), which this server does not have")
    }
    // ECDH with points that are off the curve would give away the private key, and a KMS may not check them.
    guard let peer = P256Point(uncompressed: Array(sealed.enc)), P256Key(point: peer.bytes) != nil else {
      throw AttestFailure(.publicKey, "the sealed body's enc is not an uncompressed point on P-256")
    }
    guard let recipient = P256Point(uncompressed: Array(key.publicKey)) else {
      throw AttestSetupError("the publicKey of the sealing key \(name) has to be an uncompressed point of 65 bytes")
    }
    let secret = try await Self.agree(key, named: name, with: peer)

    let associatedData = SealedBody.associatedData(method: request.method, path: request.path)
    do throws(CipherFailure) {
      let context = try HPKEContext.derive(
        sharedSecret: secret, encapsulatedKey: peer, recipient: recipient, info: SealedBody.info)
      return try OpenedBody(
        body: Data(context.cipher.open(Array(sealed.ciphertext), associatedData: associatedData)),
        replyKey: context.export(context: SealedBody.replyContext, length: SealedBody.replyKeyLength),
        associatedData: associatedData)
    } catch {
      switch error {
      case .notAuthentic:
        throw AttestFailure(
          .decryption, "the body was altered, or was not sealed to the key \(name) for this method and path")
      case .unusable: throw AttestSetupError.openSSLFailed(at: "opening a sealed body")
      }
    }
  }

  private func read(_ body: Data) throws(AttestFailure) -> SealedBody.Request {
    try require(
      body.count <= sizeLimit, .malformed, "the sealed body has \(body.count) bytes, and sizeLimit is \(sizeLimit)")
    guard let sealed = try? WireJSON.decode(SealedBody.Request.self, from: body) else {
      throw AttestFailure(.malformed, "the body is not a JSON object with a kid, and enc and ciphertext in base64")
    }
    try require(
      sealed.ciphertext.count >= AESGCM.tagLength, .malformed, "the sealed body's ciphertext is shorter than its tag")
    return sealed
  }

  /// The point is sound, so nothing that goes wrong here is the client's doing.
  private static func agree(_ key: any SealingKey, named name: String, with peer: P256Point) async throws -> [UInt8] {
    let secret: Data
    do {
      secret = try await key.sharedSecret(with: Data(peer.bytes))
    } catch let refusal as AttestFailure {
      throw AttestSetupError("the sealing key \(name) refused a sound point: \(refusal.message)")
    }
    guard secret.count == HPKEContext.sharedSecretLength else {
      throw AttestSetupError(
        "the sealing key \(name) gave a secret of \(secret.count) bytes; return the 32 bytes of the x coordinate")
    }
    return Array(secret)
  }
}
