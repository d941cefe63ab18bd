import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The part of `LabApple` that keeps two bits for each device token.
struct LabDeviceCheck: Sendable {
  enum Call: String {
    case query = "/v1/query_two_bits"
    case update = "/v1/update_two_bits"
    case validate = "/v1/validate_device_token"
  }

  private struct Payload: Decodable {
    let deviceToken: String
    let transactionId: String
    let timestamp: Int64
    let bit0: Bool?
    let bit1: Bool?
  }

  var refusedTokens: Set<Data> = []
  /// The JSON with which to answer a query about each token.
  private var bitStates: [Data: String] = [:]
  private var transactions: Set<String> = []

  mutating func answer(_ call: Call, body: [UInt8], at now: Date) throws(LabAppleReply) -> HTTPServer.Reply {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    guard let payload = try? decoder.decode(Payload.self, from: Data(body)),
      transactions.insert(payload.transactionId).inserted
    else { throw .badPayload }
    guard abs(Double(payload.timestamp) / 1000 - now.timeIntervalSince1970) <= 3600 else { throw .badTimestamp }
    guard let token = Data(base64Encoded: payload.deviceToken), !token.isEmpty, !refusedTokens.contains(token) else {
      throw .missingDeviceToken
    }
    switch call {
    case .query:
      guard let state = bitStates[token] else { throw .failedToFindBitState }
      return HTTPServer.Reply(state.utf8)
    case .update:
      guard let bit0 = payload.bit0, let bit1 = payload.bit1 else { throw .badBits }
      bitStates[token] = #"{"bit0":\#(bit0),"bit1":\#(bit1),"last_update_time":"\#(now.isoDay.prefix(7))"}"#
      return HTTPServer.Reply()
    case .validate: return HTTPServer.Reply()
    }
  }
}
