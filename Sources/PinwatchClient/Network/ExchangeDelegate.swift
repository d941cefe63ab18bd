import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Collects the replies of a session's tasks, within each task's limits.
final class ExchangeDelegate: NSObject, URLSessionDataDelegate, Sendable {
  typealias Outcomes = AsyncThrowingStream<Reply, any Error>

  private struct Exchange {
    let options: TransportOptions
    let outcome: Outcomes.Continuation
    var body: Data = Data()
  }

  private let onChallenge: URLSessionTransport.ChallengeHandler
  private let exchanges: Locked<[Int: Exchange]> = Locked([:])

  init(onChallenge: @escaping URLSessionTransport.ChallengeHandler) {
    self.onChallenge = onChallenge
  }

  /// A stream with the task's one reply. Call this before the task starts.
  func follow(_ task: URLSessionTask, options: TransportOptions) -> Outcomes {
    let (outcomes, continuation) = Outcomes.makeStream()
    exchanges.withLock { $0[task.taskIdentifier] = Exchange(options: options, outcome: continuation) }
    return outcomes
  }

  func urlSession(
    _ session: URLSession, didReceive challenge: URLAuthenticationChallenge,
    completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
  ) {
    onChallenge(challenge, completionHandler)
  }

  func urlSession(
    _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
    newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
  ) {
    let options = exchanges.withLock { $0[task.taskIdentifier]?.options }
    completionHandler(options?.allowsRedirect() == true ? request : nil)
  }

  func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
    let overflowed: Exchange? = exchanges.withLock { exchanges in
      guard var exchange = exchanges.removeValue(forKey: dataTask.taskIdentifier) else { return nil }
      guard data.count <= exchange.options.sizeLimit - exchange.body.count else { return exchange }
      exchange.body.append(data)
      exchanges[dataTask.taskIdentifier] = exchange
      return nil
    }
    guard let overflowed else { return }
    overflowed.outcome.finish(throwing: URLError(.dataLengthExceedsMaximum))
    dataTask.cancel()
  }

  func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
    guard let exchange = exchanges.withLock({ $0.removeValue(forKey: task.taskIdentifier) }) else { return }
    guard error == nil, let response = task.response as? HTTPURLResponse else {
      return exchange.outcome.finish(throwing: error ?? URLError(.badServerResponse))
    }
    exchange.outcome.yield(Reply(body: exchange.body, response: response))
  }
}
