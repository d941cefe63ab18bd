import PinwatchAttest
import PinwatchLab
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Hands each request to a closure, so that no URL is ever called.
struct StubTransport: AppleTransport {
  let answer: @Sendable (String, [String: String], Data) throws -> (status: Int, body: Data)

  func post(to url: String, headers: [String: String], body: Data) throws -> (status: Int, body: Data) {
    try answer(url, headers, body)
  }
}

/// The stand-in for Apple, and services that talk to it.
struct AppleFixture {
  let lab: AttestFixture
  let apple: LabApple
  var credentials: AppleCredentials
  var transport: StubTransport
  private let journal: Locked<[String]> = Locked([])

  init() throws {
    lab = try AttestFixture()
    apple = try LabApple(authority: lab.authority)
    credentials = try AppleCredentials(teamID: apple.teamID, keyID: apple.keyID, privateKeyPEM: apple.privateKeyPEM)
    transport = StubTransport { [apple, journal] url, headers, body in
      journal.withLock { $0.append(url) }
      return apple.post(to: url, headers: headers, body: body)
    }
  }

  var urls: [String] { journal.withLock { $0 } }

  /// The `Authorization` header of each request.
  var authorizations: [String] { apple.requests.flatMap(\.headers).filter { $0.hasPrefix("Authorization: ") } }

  var fraudMetric: FraudMetricService {
    FraudMetricService(credentials: credentials, verifier: lab.verifier, roots: lab.roots, transport: transport)
  }

  func deviceCheck(in environment: AttestEnvironment = .production) -> DeviceCheckService {
    DeviceCheckService(credentials: credentials, environment: environment, transport: transport)
  }

  func key(receipt: Data? = nil, appID: String = LabDevice.appID, in environment: AttestEnvironment = .production)
    throws -> EnrolledKey
  {
    EnrolledKey(
      id: Data(lab.device.keyID), appID: appID, environment: environment, account: "ann",
      publicKey: Data(lab.device.point), receipt: try receipt ?? Data(lab.device.receipt()), counter: 0)
  }
}

/// The kind of error that a DeviceCheck call throws, in a word.
func deviceCheckOutcome(_ call: () async throws -> Void) async -> String {
  do {
    try await call()
    return "passed"
  } catch {
    switch error as? DeviceCheckError {
    case .badDeviceToken: return "bad-token"
    case .serverFault: return "server-fault"
    case .unavailable(let outage): return outage.cause.rawValue
    case nil: return "\(error)"
    }
  }
}
