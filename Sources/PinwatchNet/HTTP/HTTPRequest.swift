import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One request, and the bounds on its answer.
struct HTTPRequest: Sendable {
  /// A body to POST.
  struct Upload: Sendable {
    let text: [UInt8]
    var headers: [String: String] = ["Content-Type": "application/json"]
  }

  var url: HTTPURL
  /// For the whole request, redirects included.
  var timeout: TimeInterval
  /// In bytes, after decompression.
  var bodyLimit: Int = Limits.replyBytes
  /// For a URL that a stranger chose.
  var fetchGuard: FetchGuard?
  var bearerToken: String?
  var upload: Upload?
}
