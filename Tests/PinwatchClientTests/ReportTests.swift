import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Suite struct ReportTests {
  private let lab: PinningFixture

  init() throws {
    lab = try PinningFixture()
    try lab.moveServer(to: lab.summit)
  }

  @Test func aReportHasTrustKitsFieldsAndNoIdentifier() async throws {
    let leaf = try lab.summit.server(PinningFixture.host)
    lab.server.rotate(to: [leaf])
    let policy = PinningPolicy(domains: [.pinned("example.test", includeSubdomains: true, pins: [.ca(lab.harbour.pin)])]
    )
    _ = try await lab.refusal(by: lab.launch(policy))
    let expected: NSDictionary = [
      "date-time": lab.phone.clock.now.isoTime, "hostname": "api.example.test", "port": 443,
      "noted-hostname": "example.test", "include-subdomains": true, "enforce-pinning": true, "validation-result": 1,
      "validated-certificate-chain": [leaf, lab.summit].map { String($0.pem.dropLast()) },
      "known-pins": ["pin-sha256=\"\(lab.harbour.pin)\""], "known-pins-expiration-date": NSNull(),
      "app-bundle-id": "test.example.shop", "app-version": "3.0", "app-platform": "IOS",
      "app-platform-version": "18.2.0", "trustkit-version": "pinwatch",
    ]
    let report = try #require(lab.pinServer.reports.first)
    #expect(NSDictionary(dictionary: try jsonObject(report)) == expected)
    let headers = lab.phone.internet.requests.first { $0.url == lab.pinServer.reportURL }?.allHTTPHeaderFields
    #expect(headers == ["Content-Type": "application/json", "X-App-Version": "412"])
  }

  @Test func eachFailureIsSentOnceADayAcrossLaunches() async throws {
    for (wait, expected) in [(0, 1), (0, 1), (.day - 1, 1), (2, 2)] as [(TimeInterval, Int)] {
      lab.phone.clock.advance(by: wait)
      _ = try await lab.refusal(by: lab.launch())
      #expect(lab.pinServer.reports.count == expected)
    }
    try lab.moveServer(to: .root("Interceptor"))
    _ = try await lab.refusal(by: lab.launch())
    #expect(try lab.pinServer.reports.map { try jsonObject($0)["validation-result"] as? Int } == [1, 1, 2])
  }

  @Test func aReportWaitsForANetworkThatCarriesIt() async throws {
    lab.phone.internet.meddle { _, _ in throw URLError(.serverCertificateUntrusted) }
    _ = try await lab.refusal(by: lab.launch())
    lab.phone.internet.meddle { _, _ in try Reply(503) }
    try lab.moveServer(to: lab.harbour)
    let pinning = try lab.launch()
    _ = try await lab.refusal(by: pinning)
    lab.phone.internet.meddle(nil)
    _ = try await lab.refusal(by: pinning)
    #expect(lab.pinServer.reports.isEmpty)
    lab.phone.clock.advance(by: 60)
    _ = try await lab.refusal(by: pinning)
    #expect(lab.pinServer.reports.count == 1)
  }

  @Test func aReportThatIsRefusedIsNotSentAgain() async throws {
    lab.phone.internet.meddle { _, _ in try Reply(400) }
    for _ in 0..<2 { _ = try await lab.refusal(by: lab.launch()) }
    #expect(lab.phone.internet.requests.count { $0.url == lab.pinServer.reportURL } == 1)
  }

  @Test func aNewCertificateForEachConnectionCannotFloodTheCollector() async throws {
    let pinning = try lab.launch()
    for _ in 0..<30 {
      try lab.moveServer(to: lab.summit)
      _ = try await lab.refusal(by: pinning)
    }
    #expect(lab.pinServer.reports.count == 20)
  }
}
