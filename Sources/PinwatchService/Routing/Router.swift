import PinwatchHTTP
import PinwatchPKI
import PinwatchSupport

struct Route: Sendable {
  typealias Handler = @Sendable (ServerRequest) async throws -> ServerResponse

  /// Nil for any.
  let method: String?
  /// One that ends in a slash also takes everything below it.
  let path: String
  var needsToken: Bool = false
  let handle: Handler

  init(_ method: String?, _ path: String, needsToken: Bool = false, _ handle: @escaping Handler) {
    self.method = method
    self.path = path
    self.needsToken = needsToken
    self.handle = handle
  }

  func covers(_ requested: String) -> Bool {
    path.hasSuffix("/") ? requested.utf8.starts(with: path.utf8) : requested == path
  }
}

/// Finds each request's route on one listener, and counts and logs what comes of it.
struct Router: RequestHandler {
  enum Listener: String {
    case `public`, `internal`
  }

  let listener: Listener
  let routes: [Route]
  let settings: Settings
  let metrics: Metrics
  let log: Log

  func respond(to request: ServerRequest) async -> ServerResponse {
    let start = Deadline.now
    let path = request.path
    guard let route = routes.first(where: { $0.covers(path) }) else {
      return finish(Refusal(.notFound, "no-route", "there is no such route on this listener"), route: "none")
    }
    defer { metrics.observe(.now - start, on: listener) }
    do {
      try checkAccess(of: request, to: route)
      let response = try await route.handle(request)
      metrics.count(.requests, [listener.rawValue, route.path, String(response.status)])
      if settings.logging == .all { log.write(Log.Entry("request", route: route.path, status: response.status)) }
      return response
    } catch {
      let refusal = Refusal(error)
      var response = finish(refusal, route: route.path)
      if refusal.kind == .wrongMethod, let method = route.method { response.headers.append(("Allow", method)) }
      return response
    }
  }

  func refuse(_ fault: RequestFault) -> ServerResponse { finish(Refusal(fault), route: "none") }

  private func checkAccess(of request: ServerRequest, to route: Route) throws {
    if let method = route.method, method != request.method, !(method == "GET" && request.method == "HEAD") {
      throw Refusal(.wrongMethod, "method", "this route takes \(method)")
    }
    guard route.needsToken else { return }
    guard let token = settings.internalToken else { throw Refusal.turnedOff(without: .internalTokenFile) }
    // Comparing hashes takes a time that says nothing about the token.
    let given = try request.credential(scheme: "bearer") ?? ""
    guard sha256(Array(given.utf8)) == sha256(Array(token.utf8)) else {
      throw Refusal(.unauthorised, "internal-token", "send the internal token as 'Authorization: Bearer TOKEN'")
    }
  }

  /// The log has the route and not the path, which is the client's text.
  private func finish(_ refusal: Refusal, route: String) -> ServerResponse {
    let response = refusal.response(withReason: listener == .internal)
    metrics.count(.requests, [listener.rawValue, route, String(response.status)])
    metrics.count(.refusals, [route, refusal.reason])
    log.write(Log.Entry(refusal, route: route, status: response.status))
    return response
  }
}

extension ServerRequest {
  /// What follows a scheme in `Authorization`. Nil if that header is absent, or has another scheme.
  /// - Parameter scheme: In lower case.
  func credential(scheme: String) throws(UnusableHeader) -> String? {
    guard let parts = try header("authorization")?.splitOnce(at: " "), parts.before.lowercased() == scheme else {
      return nil
    }
    return parts.after.trimmed
  }
}
