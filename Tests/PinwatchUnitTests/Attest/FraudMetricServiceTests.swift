import PinwatchAttest
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct FraudMetricServiceTests {
  var fixture: AppleFixture

  init() throws { fixture = try AppleFixture() }

  private func outcome(for key: EnrolledKey? = nil) async throws -> String {
    switch await fixture.fraudMetric.refresh(try key ?? fixture.key()) {
    case .renewed: "renewed"
    case .tooSoon: "too-soon"
    case .noData: "no-data"
    case .keyRefused: "key-refused"
    case .credentialsRefused: "credentials-refused"
    case .unavailable(let outage): outage.cause.rawValue
    }
  }

  private func renew(_ key: EnrolledKey, at time: Date) async throws -> RenewedReceipt {
    fixture.apple.time = time
    let refresh = await fixture.fraudMetric.refresh(key, at: time)
    guard case .renewed(let receipt) = refresh else { throw LabError("\(refresh)") }
    return receipt
  }

  @Test func aReceiptIsRenewedAndThenAgainAfterADay() async throws {
    let now = Date(timeIntervalSince1970: Date().timeIntervalSince1970.rounded())
    fixture.apple.riskMetric = 4
    let first = try await renew(fixture.key(), at: now)
    #expect(first.riskMetric == 4)
    #expect(first.refreshableFrom == now + .day && first.refreshableUntil == now + 90 * .day)

    let key = try fixture.key(receipt: first.data)
    #expect(try await outcome(for: key) == "too-soon")
    fixture.apple.riskMetric = 9
    #expect(try await renew(key, at: first.refreshableFrom).riskMetric == 9)
  }

  @Test(arguments: [
    (LabAppleReply.notModified, "too-soon"), (.incorrectEnvironment, "key-refused"), (.badPayload, "key-refused"),
    (.invalidAuthorizationToken, "credentials-refused"), (.badAuthorizationToken, "credentials-refused"),
    (.noDataFound, "no-data"), (.tooManyRequests, "status"), (.serverError, "status"), (.serviceUnavailable, "status"),
    (.forbidden, "status"),
  ])
  func eachReplyHasItsOutcome(reply: LabAppleReply, expected: String) async throws {
    fixture.apple.replyNext(reply)
    #expect(try await outcome() == expected)
  }

  @Test func aReplyThatDoesNotVerifyIsNoRenewal() async throws {
    func renewal(by device: LabDevice, setting number: UInt8 = 17, to text: String? = "2") throws -> String {
      try device.receipt {
        $0.set(6, to: "RECEIPT")
        $0.set(17, to: "2")
        $0.set(19, to: (Date() + .day).isoTime)
        $0.set(21, to: (Date() + 90 * .day).isoTime)
        $0.set(number, to: text)
      }.base64
    }
    let device = fixture.lab.device
    fixture.apple.replyNext(HTTPServer.Reply(try (renewal(by: device) + "\n").utf8))
    #expect(try await outcome() == "renewed")

    let bodies = try [
      "", "<html>", "AAAA", String(repeating: "A", count: 1 << 20), renewal(by: LabDevice(fixture.lab.authority)),
      renewal(by: LabDevice(LabAttestAuthority())), renewal(by: device, setting: 2, to: "ABCDE12345.other"),
      renewal(by: device, setting: 12, to: (Date() - .day).isoTime), renewal(by: device, setting: 6, to: "ATTEST"),
      renewal(by: device, setting: 17, to: nil), renewal(by: device, setting: 19, to: nil),
      renewal(by: device, setting: 21, to: nil),
    ]
    for (index, body) in bodies.enumerated() {
      fixture.apple.replyNext(HTTPServer.Reply(body.utf8))
      #expect(try await outcome() == "invalid-reply", "body \(index)")
    }
  }

  @Test mutating func aTransportErrorIsToldApart() async throws {
    fixture.transport = StubTransport { _, _, _ in throw LabError("timed out") }
    #expect(try await outcome() == "transport")
  }

  @Test func appleRefusesAForeignReceiptAndAnotherTeams() async throws {
    let foreign = try LabDevice(LabAttestAuthority()).receipt()
    #expect(try await outcome(for: fixture.key(receipt: Data(foreign))) == "key-refused")
    let otherTeams = try fixture.lab.device.receipt { $0.set(2, to: "OTHERTEAM1.test.example.shop") }
    #expect(try await outcome(for: fixture.key(receipt: Data(otherTeams))) == "credentials-refused")
  }

  @Test func anotherAppsKeyIsNotSent() async throws {
    #expect(try await outcome(for: fixture.key(appID: "ABCDE12345.other")) == "credentials-refused")
    #expect(fixture.urls.isEmpty)
  }

  @Test func theURLFollowsTheKeyUnlessItIsSet() async throws {
    var service = fixture.fraudMetric
    _ = await service.refresh(try fixture.key())
    _ = await service.refresh(try fixture.key(in: .development))
    service.baseURL = "http://stand-in.test/"
    _ = await service.refresh(try fixture.key())
    let bases = [
      "https://data.appattest.apple.com", "https://data-development.appattest.apple.com", "http://stand-in.test",
    ]
    #expect(fixture.urls == bases.map { $0 + "/v1/attestationData" })
    #expect(fixture.authorizations.first?.hasPrefix("Authorization: eyJ") == true)
  }
}
