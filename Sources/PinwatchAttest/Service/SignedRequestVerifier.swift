import PinwatchCore
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Verifies requests signed by a plain P-256 key, such as one in the Secure Enclave. That needs no challenge, and
/// proves only that the sender holds the key.
public struct SignedRequestVerifier: Sendable {
  /// How far a request's time may be from the server's, either way, in seconds.
  public var window: TimeInterval = 300

  private let store: any AttestStore

  public init(store: any AttestStore) {
    self.store = store
  }

  /// The signed text is the method, the path, the time, the nonce and the base64 SHA-256 of the body, one a line.
  /// It throws `AttestFailure` to refuse the client, and then nothing is stored. Any other error is the store's.
  /// - Parameter signature: ECDSA over SHA-256, in DER or as 64 raw bytes.
  /// - Parameter publicKey: The uncompressed point, from your own records and never from the request.
  public func verify(
    _ request: AttestRequest, unixTime: Int, nonce: String, signature: Data, publicKey: Data, at time: Date = Date()
  ) async throws {
    let text = try request.signedText(unixTime: unixTime, nonce: nonce)
    let key = try P256Key.client(publicKey)
    try require(
      Self.isValid(Array(signature), of: text, by: key), .signature, "the request was not signed by this key")

    let signedAt = Date(timeIntervalSince1970: TimeInterval(unixTime))
    try require(
      abs(time.timeIntervalSince(signedAt)) <= window, .time,
      "the request's time, \(unixTime), is too far from the server's, \(time.isoTime)")

    // The nonce is kept for a second window, in case servers that share the store differ about the time.
    let expiry = signedAt + 2 * window + 1
    let outcome = try await store.addNonce(StoreToken.forNonce(nonce, publicKey: publicKey), expiry: expiry, at: time)
    try require(outcome == .stored, .replay, "this key has used the nonce before")
  }

  /// A signature in DER can be 64 bytes long too, so its length does not tell which form it has.
  private static func isValid(_ signature: [UInt8], of text: [UInt8], by key: P256Key) -> Bool {
    if key.verifies(signature, of: text) { return true }
    guard let encoded = ECDSASignature.der(fromRaw: signature) else { return false }
    return key.verifies(encoded, of: text)
  }
}
