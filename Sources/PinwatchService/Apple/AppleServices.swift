import PinwatchAttest
import PinwatchKit
import PinwatchNet
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The services of Apple's that need a key. No route that an app calls waits for them.
struct AppleServices: Sendable {
  private struct CurlTransport: AppleTransport {
    let network: NetworkSettings

    func post(to url: String, headers: [String: String], body: Data) async throws -> (status: Int, body: Data) {
      let reply = try await ServiceCall.post(Array(body), to: url, headers: headers, settings: network)
      return (reply.status, Data(reply.body))
    }
  }

  let deviceCheck: DeviceCheckService
  /// By App ID.
  let fraudMetrics: [String: FraudMetricService]

  init(credentials: AppleCredentials, settings: Settings, roots: AttestRoots) throws(PinwatchError) {
    let transport = CurlTransport(network: try settings.runOptions.resolveNetworkSettings())
    var deviceCheck = DeviceCheckService(
      credentials: credentials, environment: settings.environment, transport: transport)
    deviceCheck.baseURL = settings.appleURL
    self.deviceCheck = deviceCheck
    let pairs = settings.appIDs.map { appID in
      var service = FraudMetricService(
        credentials: credentials, verifier: AttestVerifier(appID: appID), roots: roots, transport: transport)
      service.baseURL = settings.appleURL
      return (appID, service)
    }
    fraudMetrics = Dictionary(uniqueKeysWithValues: pairs)
  }
}
