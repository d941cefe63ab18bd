import PinwatchCore
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Stands in for Apple's fraud metric and DeviceCheck. Put `answer` behind an `HTTPServer`, or call `post`.
package final class LabApple: Sendable {
  private struct State: Sendable {
    var riskMetric: Int = 1
    var refreshInterval: TimeInterval = .day
    var time: Date?
    var script: [HTTPServer.Reply] = []
    var requests: [HTTPServer.Request] = []
    var deviceCheck: LabDeviceCheck = LabDeviceCheck()
  }

  private struct Claims: Decodable {
    let iss: String
    let iat: Int64
  }

  /// The team in `LabDevice.appID`.
  package let teamID: String = "ABCDE12345"
  package let keyID: String = "LABKEY0001"

  private let authority: LabAttestAuthority
  private let key: LabKey
  private let state: Locked<State> = Locked(State())

  package init(authority: LabAttestAuthority) throws {
    self.authority = authority
    key = try LabKey()
  }

  package var privateKeyPEM: String { key.privatePEM }
  package var requests: [HTTPServer.Request] { state.withLock { $0.requests } }

  /// What renewed receipts say.
  package var riskMetric: Int {
    get { state.withLock { $0.riskMetric } }
    set { state.withLock { $0.riskMetric = newValue } }
  }

  /// How long a renewed receipt has to wait for its own renewal.
  package var refreshInterval: TimeInterval {
    get { state.withLock { $0.refreshInterval } }
    set { state.withLock { $0.refreshInterval = newValue } }
  }

  /// With nil, it is the machine's.
  package var time: Date? {
    get { state.withLock { $0.time } }
    set { state.withLock { $0.time = newValue } }
  }

  /// Queues a reply. Each one answers one request, whatever that asks.
  package func replyNext(_ reply: LabAppleReply) { replyNext(reply.reply) }

  package func replyNext(_ reply: HTTPServer.Reply) { state.withLock { $0.script.append(reply) } }

  /// Any other token that is not empty counts as a device of its own.
  package func refuse(deviceToken: some Sequence<UInt8>) {
    state.withLock { _ = $0.deviceCheck.refusedTokens.insert(Data(deviceToken)) }
  }

  package func answer(_ request: HTTPServer.Request) -> HTTPServer.Reply {
    state.withLock { state in
      state.requests.append(request)
      if !state.script.isEmpty { return state.script.removeFirst() }
      do {
        return try route(request, with: &state)
      } catch {
        return (error as? LabAppleReply)?.reply ?? HTTPServer.Reply(status: 500, "\(error)".utf8)
      }
    }
  }

  /// Answers with no socket, whatever the host. It has the signature of `AppleTransport.post`.
  package func post(to url: String, headers: [String: String], body: Data) -> (status: Int, body: Data) {
    var request = HTTPServer.Request(
      target: URLComponents(string: url)?.path ?? "", headers: headers.map { "\($0.key): \($0.value)" })
    request.body = Array(body)
    let reply = answer(request)
    return (status: reply.status, body: Data(reply.body))
  }

  private func route(_ request: HTTPServer.Request, with state: inout State) throws -> HTTPServer.Reply {
    let now = state.time ?? Date()
    let name = "authorization: "
    let authorization = request.headers.first { $0.lowercased().hasPrefix(name) }?.dropFirst(name.count) ?? ""
    if request.path == "/v1/attestationData" {
      try checkJWT(authorization, at: now)
      return try renewReceipt(request.body, with: state, at: now)
    }
    guard let call = LabDeviceCheck.Call(rawValue: request.path) else { return HTTPServer.Reply(status: 404) }
    let scheme = "Bearer "
    guard authorization.hasPrefix(scheme) else { throw LabAppleReply.badAuthorizationToken }
    try checkJWT(authorization.dropFirst(scheme.count), at: now)
    return try state.deviceCheck.answer(call, body: request.body, at: now)
  }

  private func checkJWT(_ text: Substring, at now: Date) throws(LabAppleReply) {
    guard let jws = try? CompactJWS(text.utf8),
      let header = try? WireJSON.decode([String: String].self, from: jws.header),
      let claims = try? WireJSON.decode(Claims.self, from: jws.payload),
      let point = P256Point(subjectPublicKeyInfo: key.publicDER), jws.isSigned(by: point, using: OpenSSLCryptography()),
      header["alg"] == "ES256", header["kid"] == keyID, claims.iss == teamID
    else { throw .invalidAuthorizationToken }
    guard (-60...3600).contains(now.timeIntervalSince1970 - Double(claims.iat)) else {
      throw .expiredAuthorizationToken
    }
  }

  private func renewReceipt(_ body: [UInt8], with state: State, at now: Date) throws -> HTTPServer.Reply {
    guard let signed = [UInt8](base64: body.text), var receipt = try? authority.open(receipt: signed) else {
      throw LabAppleReply.badPayload
    }
    guard receipt.text(of: 2)?.hasPrefix(teamID + ".") == true else { throw LabAppleReply.invalidAuthorizationToken }
    if let earliest = receipt.text(of: 19).flatMap(Date.init(iso:)), now < earliest { throw LabAppleReply.notModified }
    receipt.set(6, to: "RECEIPT")
    receipt.set(12, to: now.isoTime)
    receipt.set(17, to: String(state.riskMetric))
    receipt.set(19, to: (now + state.refreshInterval).isoTime)
    receipt.set(21, to: (now + 90 * .day).isoTime)
    return HTTPServer.Reply(try authority.sign(receipt).base64.utf8)
  }
}
