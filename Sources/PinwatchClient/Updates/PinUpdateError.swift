import Foundation
import PinwatchCore

/// Why the app did not take an update. The pins that it had still apply. Later releases may add reasons.
public struct PinUpdateError: Error, Sendable, CustomStringConvertible {
  public struct Reason: Hashable, Sendable, CustomStringConvertible {
    /// A stable name, for logs and metrics.
    public let description: String

    /// The network, the server or the device's storage failed.
    public static let unavailable: Reason = Reason(description: "unavailable")
    /// It is not an update, or is cut short or too large.
    public static let malformed: Reason = Reason(description: "malformed")
    /// None of the app's keys signed it, or the one that did is revoked.
    public static let signature: Reason = Reason(description: "signature")
    /// It is for another app.
    public static let app: Reason = Reason(description: "app")
    public static let expired: Reason = Reason(description: "expired")
    /// Its serial is not above that of the update that the app holds, or is below the minimum.
    public static let rollback: Reason = Reason(description: "rollback")
  }

  public let reason: Reason
  private let message: String

  public var description: String { "the pin update was not taken: \(message) [\(reason)]" }

  init(_ reason: Reason, _ message: String) {
    self.reason = reason
    // A message can quote an update, which anyone may have written.
    self.message = message.components(separatedBy: .controlCharacters).joined(separator: " ")
  }

  init(_ refusal: UpdateRefusal) {
    switch refusal {
    case .malformed(let problem): self.init(.malformed, problem)
    case .unknownKey: self.init(.signature, "it names a key that is not built into the app")
    case .revokedKey(let thumbprint): self.init(.signature, "its key, \(thumbprint), has been revoked")
    case .badSignature: self.init(.signature, "its signature does not hold")
    case .otherApp(let app): self.init(.app, "it is for the app '\(app)'")
    case .expired(let expiry): self.init(.expired, "it expired at \(expiry.ISO8601Format())")
    case .rollback(let serial, let lowest):
      self.init(.rollback, "its serial is \(serial), and the app takes none below \(lowest)")
    }
  }
}
