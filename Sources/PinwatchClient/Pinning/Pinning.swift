import Foundation
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Pins the app's connections. Make one for the whole app, and either send requests with `data(for:)` or make it the
/// delegate of your own `URLSession`.
public final class Pinning: NSObject, URLSessionDelegate, Sendable {
  /// No mode skips the system's own evaluation of trust.
  public enum Mode: Sendable {
    /// A chain that misses the pins is reported and refused.
    case enforce
    /// It is reported and let through.
    case report
    /// Pins are not looked at.
    case off
  }

  public struct Status: Equatable, Sendable {
    public let mode: Mode
    /// The serial of the update whose pins apply. Nil while the built-in pins do.
    public let serial: Int64?
    /// When that update expires. Its pins then stay, and are enforced.
    public let expiry: Date?
  }

  private let pinGuard: PinGuard
  private let device: any Device
  private let connections: Locked<(status: Status, transport: any Transport)?> = Locked(nil)

  package init(
    policy: PinningPolicy, mode: Mode, updates: PinUpdateSource?, reportURL: URL?,
    onFailure: @escaping @Sendable (PinningFailure) -> Void, on device: any Device
  ) throws {
    pinGuard = PinGuard(
      builtIn: try policy.validate(), strictestMode: mode,
      updater: try updates.map { try Updater(source: $0, device: device) },
      reports: reportURL.map { ReportQueue(url: $0, device: device) }, onFailure: onFailure, device: device)
    self.device = device
  }

  public var status: Status { pinGuard.status }

  /// Sends a request over a pinned connection. If the pins refuse it, an update is looked for, and if that changes
  /// them the request is tried again. It throws `PinningFailure` if it is still refused.
  public func data(for request: URLRequest) async throws -> (Data, HTTPURLResponse) {
    let reply = try await send(request, followingRedirects: true)
    return (reply.body, reply.response)
  }

  /// Looks for an update now. The library also does so by itself, so most apps need not call this. It throws
  /// `PinUpdateError`, and then nothing has changed.
  @discardableResult
  public func refresh() async throws -> Status {
    guard let updater = pinGuard.updater else {
      throw ClientSetupError("there is nowhere to fetch an update from; give Pinning a PinUpdateSource")
    }
    try await updater.start().waitForValue()
    return status
  }

  /// The real reason for an error from your own session, if its pins caused it.
  public func failure(behind error: any Error) -> PinningFailure? {
    guard let error = error as? URLError, error.code == .cancelled else { return nil }
    return error.failingURL.flatMap(pinGuard.lastRefusal)
  }

  /// A delegate of your own can pass the same call on to this one.
  public func urlSession(
    _ session: URLSession, didReceive challenge: URLAuthenticationChallenge,
    completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
  ) {
    device.network.answer(challenge, by: pinGuard, completion: completionHandler)
  }

  /// Returns when no update is being fetched and no report is being sent.
  package func finishChores() async {
    _ = await pinGuard.updater?.running?.result
    _ = await pinGuard.reports?.running?.result
  }

  var updatedSealingKey: PinUpdate.SealingKey? { pinGuard.updater?.current?.sealingKeys.first }

  func send(_ request: URLRequest, followingRedirects: Bool, sizeLimit: Int = .max) async throws -> Reply {
    // A connection that stays open is never judged again, so its requests have to set off the chores too.
    pinGuard.startChores()
    let wasRedirected = Locked(false)
    let options = TransportOptions(sizeLimit: sizeLimit) {
      wasRedirected.withLock { $0 = true }
      return followingRedirects
    }
    let firstStatus = status
    do {
      return try await sendOnce(request, options: options)
    } catch let failure as PinningFailure where failure.reason != .untrusted {
      _ = try? await pinGuard.updater?.running?.waitForValue()
      try Task.checkCancellation()
      // After a redirect the first server has had the request, so it is not safe to repeat.
      guard status != firstStatus, !wasRedirected.withLock({ $0 }) else { throw failure }
      return try await sendOnce(request, options: options)
    }
  }

  private func sendOnce(_ request: URLRequest, options: TransportOptions) async throws -> Reply {
    do {
      return try await currentTransport().send(request, options: options)
    } catch let error as URLError where error.code == .cancelled {
      try Task.checkCancellation()
      guard let url = error.failingURL ?? request.url, let refusal = pinGuard.lastRefusal(at: url) else { throw error }
      throw refusal
    }
  }

  /// Trust is judged once for a connection, so those that were made under other pins are left behind.
  private func currentTransport() -> any Transport {
    let status = status
    return connections.withLock { connections in
      if let connections, connections.status == status { return connections.transport }
      let transport = device.network.makeTransport(judgedBy: pinGuard)
      connections = (status, transport)
      return transport
    }
  }
}
