import CCurl
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Makes HTTP requests that are bounded in time and in size.
struct HTTPClient: Sendable {
  private static let redirectLimit: Int = 3
  /// How often, and for how long each time, a rate limit is waited out.
  private static let rateLimitWaits: Int = 3
  private static let longestWait: TimeInterval = 60

  let settings: NetworkSettings

  /// Parses a URL from a list, a certificate or a redirect. One that is no use fails as a request for it would.
  func parseURL(_ text: String, guardedBy fetchGuard: FetchGuard? = nil) throws(HTTPFailure) -> HTTPURL {
    try requireOnline()
    guard let url = HTTPURL(withAnyHost: text) else {
      throw fetchGuard == nil ? .notHTTP : FetchGuard.wrongScheme
    }
    return url
  }

  func send(_ request: HTTPRequest) async throws(HTTPFailure) -> HTTPResponse {
    try requireOnline()
    do {
      try await ConcurrencyLimit.descriptors.acquire()
    } catch {
      throw .cancelled
    }
    defer { ConcurrencyLimit.descriptors.release() }
    return try await followRedirects(from: request)
  }

  /// For services of others, which fail now and then, and ask their clients to slow down.
  /// - Parameter limit: Every attempt counts towards it.
  func sendWithRetries(_ request: HTTPRequest, within limit: RateLimit? = nil) async throws(HTTPFailure) -> HTTPResponse
  {
    // An offline run would otherwise wait for its turn to fail.
    try requireOnline()
    var retriesLeft = settings.retries
    var waitsLeft = Self.rateLimitWaits
    while true {
      if let limit { try await Self.pause(until: limit.takeTurn(at: .now)) }
      let response = try await send(request)
      if response.asksToSlowDown {
        guard response.retryAfter <= Self.longestWait, waitsLeft > 0 else {
          let wait = response.retryAfter > 0 ? ", and asks for a wait of \(Int(response.retryAfter)) seconds" : ""
          throw HTTPFailure("it is over its rate limit (HTTP \(response.status))\(wait)")
        }
        waitsLeft -= 1
      } else if response.status >= 500, retriesLeft > 0 {
        retriesLeft -= 1
      } else {
        return response
      }
      try await Self.pause(until: .now + .seconds(max(1, response.retryAfter)))
    }
  }

  /// Waits between two requests.
  static func pause(until deadline: Deadline) async throws(HTTPFailure) {
    do {
      try await Task.sleep(until: deadline)
    } catch {
      throw .cancelled
    }
  }

  private func requireOnline() throws(HTTPFailure) {
    guard !settings.isOffline else { throw HTTPFailure("the run is offline") }
  }

  /// libcurl is not left to follow them, so that each one is vetted like the first URL.
  private func followRedirects(from first: HTTPRequest) async throws(HTTPFailure) -> HTTPResponse {
    let deadline = Deadline.now + .seconds(first.timeout)
    var request = first
    var redirectsLeft = Self.redirectLimit
    while true {
      try request.fetchGuard?.vet(request.url)
      let response = try await transfer(request, until: deadline)
      // A POST is not repeated elsewhere.
      guard let redirect = response.redirect, request.upload == nil else { return response }
      if request.url.usesTLS, !redirect.lowercased().hasPrefix("https://") {
        throw HTTPFailure("it redirects away from https")
      }
      guard redirectsLeft > 0 else { throw HTTPFailure("it redirects more than \(Self.redirectLimit) times") }
      redirectsLeft -= 1

      let next = try parseURL(redirect, guardedBy: request.fetchGuard)
      if next.origin != request.url.origin { request.bearerToken = nil }
      request.url = next
    }
  }

  private func transfer(_ request: HTTPRequest, until deadline: Deadline) async throws(HTTPFailure) -> HTTPResponse {
    let outcome: Result<HTTPResponse, HTTPFailure>
    do {
      outcome = try await offload(until: deadline + CurlHandle.gracePeriod) { cancellation in
        runCurl(for: request, until: deadline, cancellation: cancellation)
      }
    } catch {
      throw error == .cancelled ? .cancelled : HTTPFailure("no answer in time")
    }
    return try outcome.get()
  }

  private func runCurl(for request: HTTPRequest, until deadline: Deadline, cancellation: CancellationFlag)
    -> Result<HTTPResponse, HTTPFailure>
  {
    let proxy = request.url.host.flatMap { settings.proxies.proxy(for: $0, usesTLS: request.url.usesTLS) }
    guard let curl = CurlHandle(url: request.url.text, proxy: proxy, until: deadline, cancellation: cancellation) else {
      return .failure(HTTPFailure(Libcurl.missingReason))
    }
    curl.collectBody(limit: request.bodyLimit)
    // The empty list stands for every encoding that libcurl can undo.
    curl.set(CURLOPT_ACCEPT_ENCODING, "")
    if let upload = request.upload { curl.post(upload) }
    if let token = request.bearerToken { curl.authorise(bearer: token) }
    if let file = settings.rootsForHTTPS { curl.trustOnly(file) }
    if proxy == nil, let fetchGuard = request.fetchGuard { curl.restrictAddresses(to: fetchGuard.allows) }

    let code = curl.perform()
    guard code == CURLE_OK else { return .failure(explain(code, from: curl, bodyLimit: request.bodyLimit)) }
    let retryAfter = max(0, min(curl.number(CURLINFO_RETRY_AFTER), 1 << 30))
    return .success(
      HTTPResponse(
        status: curl.number(CURLINFO_RESPONSE_CODE), body: curl.body, redirect: curl.text(CURLINFO_REDIRECT_URL),
        retryAfter: TimeInterval(retryAfter)))
  }

  private func explain(_ code: CURLcode, from curl: CurlHandle, bodyLimit: Int) -> HTTPFailure {
    switch code {
    case CURLE_WRITE_ERROR where curl.headerBytes > Limits.replyHeaderBytes:
      HTTPFailure("its headers are larger than the limit of \(Limits.replyHeaderBytes.asByteSize)")
    case CURLE_WRITE_ERROR:
      HTTPFailure("the reply is larger than the limit of \(bodyLimit.asByteSize)")
    case CURLE_PARTIAL_FILE:
      HTTPFailure("the reply is cut short")
    default:
      curl.hasRefusedAddress ? FetchGuard.privateAddress : HTTPFailure(curl.describe(code))
    }
  }
}
