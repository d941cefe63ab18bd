import PinwatchSupport

/// A refusal of what a client sent. Match on `reason`: the wording may change, and later releases may add reasons.
public struct AttestFailure: Error, Sendable, CustomStringConvertible {
  /// Which step failed.
  public struct Reason: Hashable, Sendable, CustomStringConvertible {
    /// A stable name, such as `key-id`, for logs and metrics.
    public let description: String

    /// The bytes are not the structure that they should be, or are over a limit.
    public static let malformed: Reason = Reason(description: "malformed")
    /// The certificates do not lead to Apple's root.
    public static let chain: Reason = Reason(description: "chain")
    /// A certificate has expired, or is not valid yet.
    public static let certificateTime: Reason = Reason(description: "certificate-time")
    /// The attestation was made for another challenge, or was altered.
    public static let nonce: Reason = Reason(description: "nonce")
    /// The attestation is for another key.
    public static let keyID: Reason = Reason(description: "key-id")
    /// It comes from another app.
    public static let appID: Reason = Reason(description: "app-id")
    /// The key or the AppTransaction belongs to another environment.
    public static let environment: Reason = Reason(description: "environment")
    /// The counter has not risen, or is not zero in an attestation.
    public static let counter: Reason = Reason(description: "counter")
    /// The signature does not hold.
    public static let signature: Reason = Reason(description: "signature")
    /// The public key is not a P-256 point, or is not the one that a receipt or an attestation names.
    public static let publicKey: Reason = Reason(description: "public-key")
    /// The receipt was not made within five minutes of now.
    public static let receiptAge: Reason = Reason(description: "receipt-age")
    /// The validation category, the bundle version or a Mac's key policy is not allowed.
    public static let policy: Reason = Reason(description: "policy")
    /// The challenge is spent or expired, or was not issued for this account and purpose.
    public static let challenge: Reason = Reason(description: "challenge")
    /// This account has not enrolled the key for this app and environment.
    public static let unknownKey: Reason = Reason(description: "unknown-key")
    /// The key is enrolled already.
    public static let keyTaken: Reason = Reason(description: "key-taken")
    /// A signed request's time is outside the window.
    public static let time: Reason = Reason(description: "time")
    /// A signed request's nonce has been seen before.
    public static let replay: Reason = Reason(description: "replay")
    /// A body is sealed to a key that the server does not have.
    public static let sealingKey: Reason = Reason(description: "sealing-key")
    /// A sealed body was altered, or was sealed to another key or for another request.
    public static let decryption: Reason = Reason(description: "decryption")
    /// An AppTransaction is not for the device that the app named.
    public static let device: Reason = Reason(description: "device")
  }

  public let reason: Reason
  /// For your logs. It holds no control characters.
  public let message: String

  public var description: String { "\(message) [\(reason)]" }

  package init(_ reason: Reason, _ message: String) {
    self.reason = reason
    self.message = message.printable
  }
}

/// One step of a verification. The message is made only if the step fails.
func require(_ holds: Bool, _ reason: AttestFailure.Reason, _ message: @autoclosure () -> String) throws(AttestFailure)
{
  if !holds { throw AttestFailure(reason, message()) }
}
