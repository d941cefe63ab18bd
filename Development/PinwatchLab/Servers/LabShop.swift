import PinwatchFormats
import PinwatchPKI
import PinwatchSupport

/// What a team runs behind its proxy: a sign-in service, and an API that knows nothing of App Attest but how to ask
/// `pinwatch-server` about the requests below `/payments`.
package struct LabShop: Sendable {
  package let signIn: HTTPServer
  package let api: HTTPServer

  /// The `Authorization` of a user who has signed in.
  package static func session(of account: String) -> String { sessionPrefix + account }

  /// The sign-in service fails when it is asked about this one.
  package static let failingSession: String = "Bearer fail"
  private static let sessionPrefix: String = "Bearer session-of-"

  package init(asking server: LabServer) throws {
    signIn = try HTTPServer { request in
      guard let session = request.values(of: "Authorization").first else { return HTTPServer.Reply() }
      if session == Self.failingSession { return HTTPServer.Reply(status: 500) }
      guard session.hasPrefix(Self.sessionPrefix) else { return HTTPServer.Reply(status: 401) }
      return HTTPServer.Reply(headers: ["X-Account": String(session.dropFirst(Self.sessionPrefix.count))])
    }
    api = try HTTPServer { [port = server.internalPort] request in
      if request.path == "/broken" { return HTTPServer.Reply(status: 500) }
      guard request.path.hasPrefix("/payments") else { return Self.greet(request) }
      return (try? Self.pay(request, asking: port)) ?? HTTPServer.Reply(status: 503)
    }
  }

  private static func greet(_ request: HTTPServer.Request) -> HTTPServer.Reply {
    let (account, status) = (request.values(of: "X-Attest-Account"), request.values(of: "X-Attest-Status"))
    return HTTPServer.Reply("the orders of '\(account.joined())', whose app is \(status.joined())".utf8)
  }

  /// Echoes the body of a request that is asserted or signed, and opens and seals it below `/payments/sealed`.
  private static func pay(_ request: HTTPServer.Request, asking port: UInt16) throws -> HTTPServer.Reply {
    func header(_ name: String) -> DocumentValue? { request.values(of: name).first.map { .string($0) } }
    func ask(_ route: String, _ fields: KeyValuePairs<String, DocumentValue?>) throws -> LabResponse {
      try LabRequest(post: route, fields, headers: ["Authorization": "Bearer \(LabDeployment.internalToken)"])
        .send(to: port)
    }
    let (method, path) = (DocumentValue.string(request.method), DocumentValue.string(request.target))
    let verdict = try ask(
      header("X-Signature") == nil ? "/v1/verify" : "/v1/verify-signature",
      [
        "method": method, "path": path, "bodySha256": .string(sha256(request.body).base64),
        "account": header("X-Account"), "keyId": header("X-Key-Id") ?? header("X-Attest-Key-Id"),
        "purpose": .string("payment"), "challenge": header("X-Attest-Challenge"),
        "assertion": header("X-Attest-Assertion"), "timestamp": header("X-Timestamp"), "nonce": header("X-Nonce"),
        "signature": header("X-Signature"),
      ])
    guard verdict.status == 200 else { return HTTPServer.Reply(status: verdict.status, verdict.body) }
    guard request.path.hasPrefix("/payments/sealed") else { return HTTPServer.Reply(request.body) }
    let body = DocumentValue.string(request.body.base64)
    let opened = try ask("/v1/unseal", ["method": method, "path": path, "body": body]).text("body")
    let sealed = try ask("/v1/seal-reply", ["method": method, "path": path, "body": body, "reply": .string(opened)])
    return HTTPServer.Reply(status: sealed.status, sealed.body)
  }
}
