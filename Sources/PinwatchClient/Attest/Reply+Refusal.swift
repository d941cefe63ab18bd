import Foundation
import PinwatchCore

extension Reply {
  /// The refusals on which the client acts. Any other reply to the app's own request is the app's business.
  enum Refusal {
    case rejected, unknownKey, stale, retryLater
  }

  private struct RefusalBody: Decodable {
    let error: String
  }

  /// Both the status and the word have to fit, since `unknownKey` and `stale` make the client repeat a request.
  var refusal: Refusal? {
    guard !isSuccess, let word = try? WireJSON.decode(RefusalBody.self, from: body).error else { return nil }
    return switch (status, word) {
    case (403, "rejected"): .rejected
    case (409, "unknown-key"): .unknownKey
    case (409, "stale"): .stale
    case (429, "retry-later"), (503, "retry-later"): .retryLater
    default: nil
    }
  }

  /// This reply as the end of something that it refused.
  func error(about subject: String) -> AttestError {
    let message = "the server answered \(status) to \(subject)"
    guard isTemporaryFailure || refusal == .stale else { return AttestError(.rejected, message) }
    let seconds = header("Retry-After").flatMap(UInt32.init).map(TimeInterval.init)
    return AttestError(.retryLater, message, retryAfter: seconds)
  }
}
