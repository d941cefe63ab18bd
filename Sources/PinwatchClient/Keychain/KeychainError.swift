import Foundation

/// A failure of the Keychain. None of them means that an item is absent. Later releases may add reasons.
public struct KeychainError: Error, Sendable, CustomStringConvertible {
  public struct Reason: Hashable, Sendable, CustomStringConvertible {
    /// A stable name, for logs and metrics.
    public let description: String

    /// The device is locked. Try again later, and do not sign the user out.
    public static let locked: Reason = Reason(description: "locked")
    /// The user dismissed the prompt.
    public static let cancelled: Reason = Reason(description: "cancelled")
    /// Face ID, Touch ID or the passcode failed, or is not set up.
    public static let notAuthenticated: Reason = Reason(description: "not-authenticated")
    /// The item holds a value of another type.
    public static let unreadable: Reason = Reason(description: "unreadable")
    /// Any other failure.
    public static let system: Reason = Reason(description: "system")
  }

  public let reason: Reason
  /// The Security framework's `OSStatus`, if it gave one.
  public let status: Int32?
  private let message: String

  public var description: String { "\(message) [\(reason)]" }

  init(unreadable name: String, as type: Any.Type) {
    reason = .unreadable
    status = nil
    message = "the Keychain item '\(name)' does not hold a \(type); read it as the type that was written, or replace it"
  }

  init(markerFailure error: any Error) {
    reason = .system
    status = nil
    message = "could not tell whether this is the app's first launch: \(error.localizedDescription)"
  }

  private init(_ status: KeychainStatus, doing action: String) {
    let cause: String
    (reason, cause) =
      switch status {
      case .interactionNotAllowed: (.locked, "the device is locked; try again once it is unlocked")
      case .userCancelled: (.cancelled, "the user dismissed the prompt")
      case .authenticationFailed: (.notAuthenticated, "Face ID, Touch ID or the passcode failed, or is not set up")
      case .missingEntitlement: (.system, "the app lacks an entitlement; check its signing and its access groups")
      default: (.system, "the system gave the status \(status.code)")
      }
    self.status = status.code
    message = "could not \(action) in the Keychain: \(cause)"
  }

  static func check(_ status: KeychainStatus, doing action: String) throws(KeychainError) {
    guard status == .success else { throw KeychainError(status, doing: action) }
  }
}
