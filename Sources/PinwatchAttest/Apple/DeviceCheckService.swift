import PinwatchCore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Reads and sets the two bits that Apple keeps for each device. A device token is the bytes that the app gets from
/// `DCDevice.generateToken`.
public struct DeviceCheckService: Sendable {
  private struct Request: Encodable {
    enum CodingKeys: String, CodingKey {
      case deviceToken = "device_token"
      case transactionID = "transaction_id"
      case timestamp, bit0, bit1
    }

    let deviceToken: Data
    let transactionID: UUID = UUID()
    /// In milliseconds.
    let timestamp: Int64
    let bit0: Bool?
    let bit1: Bool?
  }

  private struct BitState: Decodable {
    enum CodingKeys: String, CodingKey {
      case bit0, bit1
      case month = "last_update_time"
    }

    let bit0: Bool
    let bit1: Bool
    let month: String?
  }

  /// A scheme and a host, to which `/v1/` and the call's name are added. With nil, it is Apple's for the environment.
  public var baseURL: String?

  private let caller: AppleCaller
  private let environment: AttestEnvironment

  public init(credentials: AppleCredentials, environment: AttestEnvironment, transport: any AppleTransport) {
    caller = AppleCaller(credentials: credentials, transport: transport)
    self.environment = environment
  }

  /// Nil only if Apple says that the bits were never set.
  public func bits(of deviceToken: Data, at time: Date = Date()) async throws(DeviceCheckError) -> DeviceBits? {
    let reply = try await call("query_two_bits", about: deviceToken, at: time)
    if let state = try? WireJSON.decode(BitState.self, from: reply.body) {
      return DeviceBits(bit0: state.bit0, bit1: state.bit1, lastUpdateMonth: state.month)
    }
    // Apple documents the first text, and is reported to send the second.
    if reply.mentions("bit state not found") || reply.mentions("failed to find bit state") { return nil }
    throw .unavailable(AppleOutage(.invalidReply, "\(reply.summary), which is not the state of two bits"))
  }

  /// It takes both bits, because Apple does not say what becomes of one that is left out.
  public func setBits(of deviceToken: Data, bit0: Bool, bit1: Bool, at time: Date = Date())
    async throws(DeviceCheckError)
  {
    try Self.requireEmpty(await call("update_two_bits", about: deviceToken, bit0: bit0, bit1: bit1, at: time))
  }

  /// Returns only if Apple says that the token comes from one of the team's apps on a real device.
  public func validate(_ deviceToken: Data, at time: Date = Date()) async throws(DeviceCheckError) {
    try Self.requireEmpty(await call("validate_device_token", about: deviceToken, at: time))
  }

  private var applesURL: String {
    switch environment {
    case .production: "https://api.devicecheck.apple.com"
    case .development: "https://api.development.devicecheck.apple.com"
    }
  }

  /// Returns a reply whose status is 200.
  private func call(_ name: String, about deviceToken: Data, bit0: Bool? = nil, bit1: Bool? = nil, at time: Date)
    async throws(DeviceCheckError) -> AppleCaller.Reply
  {
    guard (1...Limits.attestationBytes).contains(deviceToken.count) else {
      throw .badDeviceToken("the device token is empty, or over the limit of \(Limits.attestationBytes.asByteSize)")
    }
    let request = Request(
      deviceToken: deviceToken, timestamp: Int64(time.timeIntervalSince1970 * 1000), bit0: bit0, bit1: bit1)
    guard let body = try? WireJSON.encode(request) else { throw .serverFault("\(name) cannot be written as JSON") }

    let reply = try await post(body, to: name, at: time)
    switch reply.status {
    case 200: return reply
    case 400 where reply.mentions("device token"):
      throw .badDeviceToken("\(reply.summary) to a token that was taken to be from \(environment.rawValue)")
    case 400, 403, 405:
      throw .serverFault("\(reply.summary) to \(name); check this machine's clock, the key's rights and the transport")
    default: throw .unavailable(AppleOutage(.status, reply.summary))
    }
  }

  private func post(_ body: Data, to name: String, at time: Date) async throws(DeviceCheckError) -> AppleCaller.Reply {
    do {
      return try await caller.post(
        body, to: baseURL ?? applesURL, path: "/v1/\(name)", scheme: "Bearer ",
        headers: ["Content-Type": "application/json"], at: time)
    } catch {
      switch error {
      case .credentials(let message): throw .serverFault(message)
      case .outage(let outage): throw .unavailable(outage)
      }
    }
  }

  /// A page with status 200 from something on the way must not count as Apple's yes.
  private static func requireEmpty(_ reply: AppleCaller.Reply) throws(DeviceCheckError) {
    guard reply.text.allSatisfy(\.isWhitespace) else {
      throw .unavailable(AppleOutage(.invalidReply, "\(reply.summary), where an empty body was expected"))
    }
  }
}
