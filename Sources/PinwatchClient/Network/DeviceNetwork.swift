import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Makes connections. The real one is `URLSession`.
package protocol DeviceNetwork: Sendable {
  /// - Parameter judge: Asked about each new TLS connection. With nil, the system alone decides.
  func makeTransport(judgedBy judge: (any ConnectionJudge)?) -> any Transport
  /// Answers a challenge that one of the app's own sessions got.
  func answer(
    _ challenge: URLAuthenticationChallenge, by judge: any ConnectionJudge, completion: @escaping ChallengeAnswer)
}

package typealias ChallengeAnswer = @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void

/// One pool of connections. They are closed when it is released.
package protocol Transport: Sendable {
  /// A connection that the judge refused ends in `URLError.cancelled`.
  func send(_ request: URLRequest, options: TransportOptions) async throws -> Reply
}

package struct TransportOptions: Sendable {
  /// A longer body ends in `URLError.dataLengthExceedsMaximum`, without being read to its end.
  package var sizeLimit: Int = .max
  /// Asked before each redirect. If it says no, the redirect itself is the reply.
  package var allowsRedirect: @Sendable () -> Bool = { true }

  package init(sizeLimit: Int = .max, allowsRedirect: @escaping @Sendable () -> Bool = { true }) {
    self.sizeLimit = sizeLimit
    self.allowsRedirect = allowsRedirect
  }
}

package struct Reply: Sendable {
  package var body: Data
  package let response: HTTPURLResponse

  package init(body: Data, response: HTTPURLResponse) {
    self.body = body
    self.response = response
  }

  var status: Int { response.statusCode }
  var isSuccess: Bool { (200..<300).contains(status) }
  /// Whether the server says that the same request may work later.
  var isTemporaryFailure: Bool { status >= 500 || status == 408 || status == 429 }

  func header(_ name: String) -> String? { response.value(forHTTPHeaderField: name) }
}

/// Decides about a TLS connection. It can only take trust away: the system still judges one that it lets through.
package protocol ConnectionJudge: Sendable {
  /// - Parameter evaluate: The system's own evaluation. It may block, and is called only for a pinned host.
  func allowsConnection(to host: String, port: Int, evaluate: () -> EvaluatedChain) -> Bool
}

/// What the system made of a server's certificates.
package struct EvaluatedChain: Sendable {
  let isTrusted: Bool
  /// In DER, from the leaf up: the path that the system built, and not what the server sent.
  let certificates: [Data]

  package init(isTrusted: Bool, certificates: [Data]) {
    self.isTrusted = isTrusted
    self.certificates = certificates
  }
}
