import PinwatchAttest
import PinwatchFormats
import PinwatchHTTP
import PinwatchServerStore

/// Why a request is not carried out. An app is told only the kind, and a backend and the log also get the reason.
struct Refusal: Error {
  enum Kind {
    case malformed, unauthorised, rejected, notFound, wrongMethod, unknownKey, stale, tooLarge, tooMany, unavailable

    fileprivate var answer: (status: Int, word: String) {
      switch self {
      case .malformed: (400, "malformed")
      case .unauthorised: (401, "unauthorised")
      case .rejected: (403, "rejected")
      case .notFound: (404, "not-found")
      case .wrongMethod: (405, "malformed")
      case .unknownKey: (409, "unknown-key")
      case .stale: (409, "stale")
      case .tooLarge: (413, "too-large")
      case .tooMany: (429, "retry-later")
      case .unavailable: (503, "retry-later")
      }
    }
  }

  let kind: Kind
  /// One of a fixed set of words, for metrics.
  let reason: String
  /// It never quotes a token or a body.
  let message: String
  var retryAfter: Int = 5
  /// Whether a backend should act on it. It is false for a route that the policy only observes.
  var isEnforced: Bool?

  init(_ kind: Kind, _ reason: String, _ message: String) {
    self.kind = kind
    self.reason = reason
    self.message = message
  }

  /// Whatever is not known to be the client's fault is the server's, and never a pass.
  init(_ error: any Error) {
    switch error {
    case let refusal as Refusal: self = refusal
    case let failure as AttestFailure: self.init(.rejected, failure.reason.description, failure.message)
    case let header as ServerRequest.UnusableHeader:
      self = .malformed("its header \(header.name) is there twice, or is not text")
    case let failure as StoreError: self.init(.unavailable, "store", failure.description)
    default: self.init(.unavailable, "internal", "\(error)")
    }
  }

  init(_ fault: RequestFault) {
    switch fault {
    case .malformed(let problem): self = .malformed(problem)
    case .tooLarge(let limit): self.init(.tooLarge, "too-large", "its body is longer than \(limit) bytes")
    case .busy: self.init(.unavailable, "busy", "the server has no room for it now")
    }
  }

  static func malformed(_ problem: String) -> Refusal { Refusal(.malformed, "malformed", problem) }

  /// For a route that needs a setting.
  static func turnedOff(without setting: Setting) -> Refusal {
    Refusal(.notFound, "off", "this route is off; start the server with \(setting.flag)")
  }

  func response(withReason: Bool) -> ServerResponse {
    let (status, word) = kind.answer
    var body = DocumentValue.object(["error": .string(word)])
    if withReason {
      body = body.adding(
        .object(["reason": .string(reason), "message": .string(message), "enforced": isEnforced.map { .bool($0) }]))
    }
    var response = ServerResponse(status, json: body)
    if word == "retry-later" { response.headers.append(("Retry-After", String(retryAfter))) }
    if kind == .unauthorised { response.headers.append(("WWW-Authenticate", "Bearer")) }
    return response
  }
}

extension ServerResponse {
  init(_ status: Int = 200, json: DocumentValue) {
    self.init(status, type: "application/json", body: Array(json.json.utf8))
  }

  init(_ status: Int = 200, type: String, caching: String = "no-store", body: [UInt8]) {
    self.init(
      status, headers: [("Content-Type", type), ("Cache-Control", caching), ("X-Content-Type-Options", "nosniff")],
      body: body)
  }
}
