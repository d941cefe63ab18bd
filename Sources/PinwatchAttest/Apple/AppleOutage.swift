import PinwatchSupport

/// Why there is no answer from Apple to act on. It says nothing about the device.
public struct AppleOutage: Error, Sendable, CustomStringConvertible {
  /// Each raw value is a stable name for logs and metrics.
  public enum Cause: String, Sendable {
    /// Apple is busy or down, or gave a status that it does not document.
    case status
    /// The transport threw an error.
    case transport
    /// The status was 200, but the body cannot be read or does not verify.
    case invalidReply = "invalid-reply"
  }

  public let cause: Cause
  /// For your logs. It holds no control characters.
  public let message: String

  public var description: String { "\(message) [\(cause.rawValue)]" }

  init(_ cause: Cause, _ message: String) {
    self.cause = cause
    self.message = message.printable
  }
}
