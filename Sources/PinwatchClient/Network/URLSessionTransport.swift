import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Owns one `URLSession`, which writes no cache, cookie or credential to the disk.
package final class URLSessionTransport: Transport {
  package typealias ChallengeHandler = @Sendable (URLAuthenticationChallenge, @escaping ChallengeAnswer) -> Void

  private let session: URLSession
  private let delegate: ExchangeDelegate

  package init(onChallenge: @escaping ChallengeHandler) {
    delegate = ExchangeDelegate(onChallenge: onChallenge)
    session = URLSession(configuration: .ephemeral, delegate: delegate, delegateQueue: nil)
  }

  deinit { session.finishTasksAndInvalidate() }

  package func send(_ request: URLRequest, options: TransportOptions) async throws -> Reply {
    // A session that is invalid traps when it is given a task, so this object has to outlive the call.
    defer { withExtendedLifetime(self) {} }
    try Task.checkCancellation()
    let task = session.dataTask(with: request)
    let outcomes = delegate.follow(task, options: options)
    task.resume()
    for try await reply in outcomes { return reply }
    task.cancel()
    throw CancellationError()
  }
}
