import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A phone, and a backend on the real `PinwatchAttest`.
struct AttestFixture: Sendable {
  static let payment = AttestClient.Proof.assertion(purpose: "payment")

  let phone: SimulatedPhone
  let backend: SimulatedBackend

  var apple: SimulatedApple { phone.apple }

  init(serverAppID: String = LabDevice.appID) throws {
    phone = try SimulatedPhone()
    backend = try SimulatedBackend(for: phone, appID: serverAppID)
  }

  func launch(
    account: String? = nil, on device: (any Device)? = nil, pinning: Pinning? = nil,
    change: (inout AttestClient.Options) -> Void = { _ in }
  ) -> AttestClient {
    var options = AttestClient.Options()
    options.authorize = { $0.setValue(account, forHTTPHeaderField: SimulatedBackend.accountHeader) }
    change(&options)
    return AttestClient(
      server: backend.url, account: account, pinning: pinning, options: options, on: device ?? phone.launch())
  }

  func request(_ path: String, body: String = "7 coins") throws -> URLRequest {
    var request = URLRequest(url: try URL(checking: backend.url.absoluteString + path))
    request.httpMethod = "POST"
    request.httpBody = Data(body.utf8)
    return request
  }

  /// The status of an asserted request.
  @discardableResult
  func pay(with client: AttestClient, body: String = "7 coins") async throws -> Int {
    try await client.data(for: request("/asserted", body: body), proof: Self.payment).1.statusCode
  }

  func paymentFailure(with client: AttestClient) async throws -> AttestError {
    try await failure(AttestError.self) { try await pay(with: client) }
  }

  func requests(to path: String) -> [URLRequest] { phone.internet.requests.filter { $0.url?.path() == path } }

  /// Meddles with the first few requests to a path, and delivers all others.
  func meddle(with path: String, times: Int = 1, _ meddler: @escaping SimulatedInternet.Meddler) {
    let seen = Locked(0)
    phone.internet.meddle { request, deliver in
      guard request.url?.path() == path else { return try await deliver(request) }
      let count = seen.withLock { seen in
        seen += 1
        return seen
      }
      return count <= times ? try await meddler(request, deliver) : try await deliver(request)
    }
  }
}
