/// Why a connection to a pinned host was refused, or would have been. Later releases may add reasons.
public struct PinningFailure: Error, Sendable, CustomStringConvertible {
  public struct Reason: Hashable, Sendable, CustomStringConvertible {
    /// A stable name, for logs and metrics.
    public let description: String
    let explanation: String
    /// TrustKit's number for it.
    let validationResult: Int

    /// The system trusts the chain, and none of its keys is pinned.
    public static let mismatch: Reason = Reason(
      description: "mismatch", explanation: "no key on its certificate chain is pinned", validationResult: 1)
    /// The system does not trust the chain. Pins were not looked at.
    public static let untrusted: Reason = Reason(
      description: "untrusted", explanation: "the system does not trust its certificate chain", validationResult: 2)
    /// No key that could be read is pinned, and some key could not be read.
    public static let unreadable: Reason = Reason(
      description: "unreadable", explanation: "a key on its certificate chain cannot be read", validationResult: 5)
  }

  public let reason: Reason
  public let host: String
  public let port: Int
  /// False if the connection was let through, because its pins only report.
  public let wasRefused: Bool
  /// The pins of the keys on the chain, from the leaf up.
  public let chainPins: [String]

  public var description: String {
    "\(host):\(port) \(wasRefused ? "was" : "would have been") refused: \(reason.explanation) [\(reason)]"
  }
}
