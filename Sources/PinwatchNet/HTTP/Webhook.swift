import PinwatchSupport

/// Calls a URL that is a secret. No message that comes from here holds any part of it.
package enum Webhook {
  private static let rateLimitWaits: Int = 3

  /// Posts `json`, or makes a GET request if there is none. Throws unless the server accepts the call. A server that
  /// asks for a wait no longer than the time-out gets it, and is then called again.
  package static func send(to url: HTTPURL, posting json: [UInt8]? = nil, settings: NetworkSettings)
    async throws(HTTPFailure)
  {
    let client = HTTPClient(settings: settings)
    let request = HTTPRequest(url: url, timeout: settings.timeout, upload: json.map { HTTPRequest.Upload(text: $0) })
    var response = try await client.send(request)
    for _ in 0..<rateLimitWaits {
      guard response.asksToSlowDown, response.retryAfter > 0, response.retryAfter <= settings.timeout else { break }
      try await HTTPClient.pause(until: .now + .seconds(response.retryAfter))
      response = try await client.send(request)
    }
    guard (200..<300).contains(response.status) else { throw HTTPFailure("it answered with HTTP \(response.status)") }
  }
}
