import Foundation
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A request before anything has been added to it. Each attempt starts from this again.
struct Draft: Sendable {
  let request: URLRequest
  var sealingKey: PinUpdate.SealingKey?
  var replySizeLimit: Int = .max
}

/// Makes one attempt at a request: the app's own headers first, then the seal, and the proof last.
final class Courier: Sendable {
  private enum Route {
    case pinned(Pinning)
    case unpinned(any Transport)
  }

  private let route: Route
  private let options: AttestClient.Options
  private let attestation: AppAttest
  private let device: any Device

  init(pinning: Pinning?, options: AttestClient.Options, attestation: AppAttest, device: any Device) {
    route = pinning.map(Route.pinned) ?? .unpinned(device.network.makeTransport(judgedBy: nil))
    self.options = options
    self.attestation = attestation
    self.device = device
  }

  /// - Parameter prove: Gives the headers of the proof. If it throws, nothing is sent.
  func send(_ draft: Draft, prove: (RequestParts) async throws -> [String: String] = { _ in [:] }) async throws -> Reply
  {
    var request = draft.request
    // Accounts share a session, whose cache could give one of them the reply that was meant for another.
    request.cachePolicy = .reloadIgnoringLocalCacheData
    try await options.authorize(&request)
    addClaims(to: &request)
    let envelope = try draft.sealingKey.map {
      try Envelope(sealing: RequestParts(request), to: $0, using: device.cryptography)
    }
    if let envelope {
      request.httpBody = envelope.json
      request.setValue("application/json", forHTTPHeaderField: "Content-Type")
    }
    request.setHeaders(try await prove(RequestParts(request)))
    let reply = try await transmit(request, sizeLimit: draft.replySizeLimit)
    return try envelope?.open(reply) ?? reply
  }

  private func addClaims(to request: inout URLRequest) {
    request.claimVersion(of: device.app)
    if let appID = options.appID { request.setValue(appID, forHTTPHeaderField: "X-App-Id") }
    if !attestation.isSupported { request.setValue("1", forHTTPHeaderField: "X-Attest-Unsupported") }
    if options.sendsDebuggerSignal, device.isBeingDebugged {
      request.setValue("1", forHTTPHeaderField: "X-Attest-Debugger")
    }
  }

  /// A redirect would take the proof and the token to a URL that they were not made for.
  private func transmit(_ request: URLRequest, sizeLimit: Int) async throws -> Reply {
    switch route {
    case .pinned(let pinning): try await pinning.send(request, followingRedirects: false, sizeLimit: sizeLimit)
    case .unpinned(let transport):
      try await transport.send(request, options: TransportOptions(sizeLimit: sizeLimit) { false })
    }
  }
}
