import PinwatchHTTP
import PinwatchPKI
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Who a request is from, and how many it may make.
extension Service {
  /// PostgreSQL cannot index a text that is much longer.
  private static let longestAccount: Int = 512

  func appID(of request: ServerRequest) throws -> String {
    guard let named = try request.header("x-app-id") else {
      guard settings.appIDs.count == 1 else {
        throw Refusal.malformed("this server has several apps, so the request has to name one in X-App-Id")
      }
      return settings.appIDs[0]
    }
    guard settings.appIDs.contains(named) else { throw Refusal(.rejected, "app-id", "X-App-Id names no app of ours") }
    return named
  }

  /// Empty for an anonymous install.
  func account(of request: ServerRequest) throws -> String {
    let account = try settings.accountHeader.flatMap(request.header) ?? ""
    guard account.utf8.count <= Self.longestAccount else {
      throw Refusal.malformed("its account is longer than \(Self.longestAccount) bytes")
    }
    return account
  }

  /// - Parameter activity: Each has an allowance of its own.
  func limitAddress(of request: ServerRequest, for activity: String) async throws {
    try await use(settings.addressLimit, of: "address", named: Array(activity.utf8) + network(of: request))
  }

  /// Anonymous installs have only their address to be told apart by.
  func limitAccount(_ account: String, of appID: String) async throws {
    guard !account.isEmpty else { return }
    try await use(settings.accountLimit, of: "account", named: Array("\(appID) \(account)".utf8))
  }

  /// Each account, or without one each address, has a fixed place in the queue, so a rising share only ever adds some.
  func checkTurnToEnrol(of request: ServerRequest, account: String) throws(Refusal) {
    let digest = sha256(account.isEmpty ? network(of: request) : Array(account.utf8))
    let place = digest.prefix(3).reduce(0) { $0 << 8 | Int($1) } % 100
    guard place >= policy.current.enrolPercent else { return }
    var refusal = Refusal(.tooMany, "enrol-percent", "it is not yet among the share that may enrol")
    refusal.retryAfter = 3600
    throw refusal
  }

  private func use(_ limit: Int, of kind: String, named name: [UInt8]) async throws {
    let now = Date()
    let bucket = Data(sha256(Array("\(settings.environment) \(kind) ".utf8) + name))
    guard let end = try await store.use(allowance: limit, of: bucket, at: now) else { return }
    var refusal = Refusal(
      .tooMany, "\(kind)-limit", "its \(kind) has made more than \(limit) such requests in a minute")
    refusal.retryAfter = Int(min(max(end.timeIntervalSince(now), 1), 60).rounded(.up))
    throw refusal
  }

  /// The last address in the header is the one that our own proxy wrote. One IPv6 client has a whole /64.
  private func network(of request: ServerRequest) -> [UInt8] {
    let written = settings.addressHeader.flatMap { request.values(of: $0).last?.split(separator: ",").last }
    let bytes = (written.flatMap { IPAddress($0.trimmed) } ?? request.peer)?.bytes ?? []
    let mappedIPv4: [UInt8] = Array(repeating: 0, count: 10) + [0xff, 0xff]
    return Array(bytes.starts(with: mappedIPv4) ? bytes.suffix(4) : bytes.prefix(8))
  }
}
