import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Why a protected request got no answer. It was never sent without its proof.
public struct AttestError: Error, Sendable, CustomStringConvertible {
  public enum Kind: Sendable {
    /// This device cannot make the proof, now or later.
    case unsupported
    /// The network, the server, Apple or the device is not ready. The same call may work later.
    case retryLater
    /// The server or Apple refused this app or device. Trying again soon will not help.
    case rejected
  }

  public let kind: Kind
  /// How many seconds to wait, where that is known.
  public internal(set) var retryAfter: TimeInterval?
  /// What lay behind it, such as a `URLError`, a `PinningFailure` or a `KeychainError`.
  public let cause: (any Error)?
  private let message: String

  public var description: String {
    guard let cause else { return "\(message) [\(kind)]" }
    // A `URLError` prints its URL, whose query may hold a secret, and this text ends up in logs.
    let text = (cause as? URLError).map { "URLError \($0.code.rawValue)" } ?? "\(cause)"
    return "\(message): \(text) [\(kind)]"
  }

  init(_ kind: Kind, _ message: String, cause: (any Error)? = nil, retryAfter: TimeInterval? = nil) {
    self.kind = kind
    self.message = message
    self.cause = cause
    self.retryAfter = retryAfter
  }

  /// For one of Apple's calls that failed, when there is nothing more to try.
  init(fromApple error: any Error, doing action: String) {
    let kind: Kind =
      switch error as? DeviceCheckError {
      case .featureUnsupported: .unsupported
      case .invalidKey: .rejected
      case .serverUnavailable, .invalidInput, .unknownSystemFailure, nil: .retryLater
      }
    self.init(kind, "the device could not \(action)", cause: error)
  }

  /// Sorts the failures of the layers below into the three kinds. Cancellation and the app's own errors stay as they are.
  static func sorting<Value>(_ work: @Sendable () async throws -> Value) async throws -> Value {
    do {
      return try await work()
    } catch let error as KeychainError {
      throw AttestError(.retryLater, "the device's keys cannot be reached", cause: error)
    } catch let error where error is URLError || error is PinningFailure {
      throw AttestError(.retryLater, "the server could not be reached", cause: error)
    }
  }
}
