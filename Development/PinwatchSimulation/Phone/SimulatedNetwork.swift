import Foundation
import PinwatchClient
import PinwatchSupport

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// `URLSession`, as one launch of the app has it.
struct SimulatedNetwork: DeviceNetwork {
  let internet: SimulatedInternet
  let lifeline: Lifeline

  func makeTransport(judgedBy judge: (any ConnectionJudge)?) -> any Transport {
    ConnectionPool(network: self, judge: judge)
  }

  /// A challenge carries no trust on Linux, so there is nothing to judge and nothing is let through.
  func answer(
    _ challenge: URLAuthenticationChallenge, by judge: any ConnectionJudge, completion: @escaping ChallengeAnswer
  ) {
    completion(.cancelAuthenticationChallenge, nil)
  }
}

/// A connection stays open, and is judged only when it is made.
private struct ConnectionPool: Transport {
  let network: SimulatedNetwork
  let judge: (any ConnectionJudge)?
  let openHosts: Locked<Set<String?>> = Locked([])

  func send(_ request: URLRequest, options: TransportOptions) async throws -> Reply {
    guard let url = request.url else { throw URLError(.badURL) }
    if !openHosts.withLock({ $0.contains(url.host()) }) {
      try network.internet.connect(to: url, judgedBy: judge)
      openHosts.withLock { _ = $0.insert(url.host()) }
    }
    let reply = try await network.lifeline.aroundCall { try await network.internet.deliver(request) }
    guard reply.body.count <= options.sizeLimit else { throw URLError(.dataLengthExceedsMaximum) }
    guard let next = reply.response.value(forHTTPHeaderField: "Location"), options.allowsRedirect() else {
      return reply
    }
    var redirected = request
    redirected.url = URL(string: next)
    return try await send(redirected, options: options)
  }
}
