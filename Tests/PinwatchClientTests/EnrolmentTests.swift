import Foundation
import PinwatchClient
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Suite struct EnrolmentTests {
  private let lab: AttestFixture

  init() throws {
    lab = try AttestFixture()
  }

  @Test func aHundredCallersShareOneEnrolmentAndNoneIsOvertaken() async throws {
    let client = lab.launch()
    let results = await concurrently(100) { try await lab.pay(with: client, body: "\($0)") }
    #expect(try results.allSatisfy { try $0.get() == 200 })
    #expect(lab.backend.actions.compactMap { Int($0) }.sorted() == Array(0..<100))
    #expect(lab.apple.count(of: .generateKey) == 1)
    #expect(lab.requests(to: "/asserted").count == 100)
  }

  @Test func twoClientsForOneAccountShareAKeyAndTwoAccountsDoNot() async throws {
    let device = lab.phone.launch()
    let clients = ["ann", "ann", "bo"].map { lab.launch(account: $0, on: device) }
    let results = await concurrently(30) { try await lab.pay(with: clients[$0 % 3]) }
    #expect(try results.allSatisfy { try $0.get() == 200 })
    #expect(try await (lab.backend.keyCount(account: "ann"), lab.backend.keyCount(account: "bo")) == (1, 1))
  }

  @Test func allCallersWakeOnAFailureWhichIsNotFinal() async throws {
    let client = lab.launch()
    lab.apple.fail(.attestKey, with: .serverUnavailable)
    let errors = await concurrently(100) { _ in try await lab.paymentFailure(with: client) }
    #expect(try errors.allSatisfy { try $0.get().kind == .retryLater })
    #expect(lab.apple.count(of: .attestKey) == 1)
    #expect(lab.requests(to: "/asserted").isEmpty)
    lab.phone.clock.advance(by: try #require(try errors[0].get().retryAfter) + 0.01)
    #expect(try await lab.pay(with: client) == 200)
  }

  @Test func callersStopWaitingAfterThirtySecondsAndTheEnrolmentGoesOn() async throws {
    let client = lab.launch()
    let gate = Gate()
    lab.apple.state.withLock { $0.beforeCall = { if $0 == .attestKey { await gate.wait() } } }
    async let errors = concurrently(100) { _ in try await lab.paymentFailure(with: client) }
    try await waitUntil { lab.apple.count(of: .attestKey) == 1 && lab.phone.clock.sleeperCount == 101 }
    lab.phone.clock.advance(by: 30)
    #expect(try await errors.allSatisfy { try $0.get().kind == .retryLater })
    gate.open()
    #expect(try await lab.pay(with: client) == 200)
    #expect(lab.apple.count(of: .attestKey) == 1)
  }

  @Test func aCallToAppleThatNeverReturnsDoesNotBlockLaterOnes() async throws {
    let client = lab.launch()
    let gate = Gate()
    defer { gate.open() }
    try await client.enrol()
    lab.apple.state.withLock { $0.beforeCall = { _ in await gate.wait() } }
    try await waitUntil { lab.phone.clock.sleeperCount == 0 }
    async let error = lab.paymentFailure(with: client)
    try await waitUntil { lab.apple.count(of: .generateAssertion) == 1 && lab.phone.clock.sleeperCount == 1 }
    lab.phone.clock.advance(by: 60)
    #expect(try await error.kind == .retryLater)
    lab.apple.state.withLock { $0.beforeCall = { _ in } }
    #expect(try await lab.pay(with: client) == 200)
  }

  @Test func aCancelledCallerLeavesAtOnceAndSendsNothing() async throws {
    let client = lab.launch()
    let gate = Gate()
    lab.apple.state.withLock { $0.beforeCall = { _ in await gate.wait() } }
    let cancelled = Task { try await lab.pay(with: client, body: "cancelled") }
    try await waitUntil { lab.apple.count(of: .generateKey) == 1 }
    cancelled.cancel()
    _ = try await failure(CancellationError.self) { try await cancelled.value }
    gate.open()
    try await lab.pay(with: client, body: "sent")
    #expect(lab.backend.actions == ["sent"])
    #expect(lab.apple.count(of: .generateKey) == 1)
  }

  @Test func aLockedKeychainStartsNoEnrolment() async throws {
    try await lab.launch().enrol()
    lab.phone.keychain.state.withLock { $0.lock = .beforeFirstUnlock }
    let client = lab.launch()
    let error = try await lab.paymentFailure(with: client)
    #expect(error.kind == .retryLater)
    #expect((error.cause as? KeychainError)?.reason == .locked)
    lab.phone.keychain.state.withLock { $0.lock = .locked }
    #expect(try await lab.pay(with: client) == 200)
    #expect(lab.apple.count(of: .generateKey) == 1)
  }

  @Test(arguments: [true, false])
  func anUnsupportedDeviceSendsNothingProtectedAndSaysSo(admitsIt: Bool) async throws {
    lab.apple.state.withLock { $0.isSupported = !admitsIt }
    lab.apple.fail(.generateKey, with: .featureUnsupported)
    let client = lab.launch()
    for proof in [AttestFixture.payment, .token, .signature] {
      let error = try await failure(AttestError.self) { try await client.data(for: lab.request("/open"), proof: proof) }
      #expect(error.kind == .unsupported)
    }
    #expect(!client.isSupported)
    #expect(lab.phone.internet.requests.isEmpty)
    _ = try await client.data(for: lab.request("/open"), proof: .omitted)
    #expect(
      lab.phone.internet.requests.map(\.allHTTPHeaderFields) == [["X-Attest-Unsupported": "1", "X-App-Version": "412"]])
  }

  @Test(arguments: [true, false])
  func aServerThatRejectsTheAppCostsFewKeys(keepsItsClient: Bool) async throws {
    let lab = try AttestFixture(serverAppID: "ABCDE12345.test.example.other")
    let device = lab.phone.launch()
    let client = lab.launch(on: device)
    // A request every ten seconds, for ten minutes.
    for _ in 0..<60 {
      #expect(try await lab.paymentFailure(with: keepsItsClient ? client : lab.launch(on: device)).kind == .rejected)
      lab.phone.clock.advance(by: 10)
    }
    #expect((4...6).contains(lab.apple.attestedKeyCount))
  }

  @Test func oneRouteThatNeverKnowsTheKeyCostsFewKeysAndSparesTheOthers() async throws {
    let client = lab.launch()
    let broken = try lab.request("/asserted/broken")
    lab.meddle(with: "/asserted/broken", times: .max) { _, _ in try Reply(409, error: "unknown-key") }
    for _ in 0..<60 {
      let error = try await failure(AttestError.self) {
        try await client.data(for: broken, proof: AttestFixture.payment)
      }
      #expect(error.kind == .rejected)
      #expect(try await lab.pay(with: client) == 200)
      lab.phone.clock.advance(by: 10)
    }
    #expect((5...7).contains(lab.apple.attestedKeyCount))
  }

  @Test func theWaitIsShortAgainAfterAQuietHour() async throws {
    let client = lab.launch()
    lab.apple.fail(.attestKey, with: .serverUnavailable, .serverUnavailable, .serverUnavailable)
    for (wait, range) in [(0, 9.9...12.6), (13, 19.9...31.3), (3700, 9.9...12.6)] as [(Double, ClosedRange<Double>)] {
      lab.phone.clock.advance(by: wait)
      #expect(range.contains(try #require(try await lab.paymentFailure(with: client).retryAfter)))
    }
  }

  @Test func theServersRetryAfterIsKept() async throws {
    let device = lab.phone.launch()
    let client = lab.launch(on: device)
    lab.meddle(with: "/v1/challenges") { _, _ in try Reply(429, error: "retry-later", headers: ["Retry-After": "90"]) }
    #expect(try await lab.paymentFailure(with: client).retryAfter == 90)
    lab.phone.clock.advance(by: 60)
    #expect(try await lab.paymentFailure(with: lab.launch(on: device)).retryAfter == 30)
    #expect(lab.requests(to: "/v1/challenges").count == 1)
    lab.phone.clock.advance(by: 30)
    #expect(try await lab.pay(with: client) == 200)
    #expect(lab.apple.count(of: .generateKey) == 1)
  }

  @Test(arguments: ["<html>", #"{"challenge": "AAAA", "expiresIn": 300}"#])
  func aFaultyChallengeCostsNoKey(body: String) async throws {
    lab.meddle(with: "/v1/challenges") { _, _ in try Reply(200, Data(body.utf8)) }
    _ = try await lab.paymentFailure(with: lab.launch())
    #expect(lab.apple.count(of: .attestKey) == 0)
  }

  @Test func afterAReinstallOrForgettingANewKeyIsEnrolled() async throws {
    try await lab.launch().enrol()
    try lab.phone.reinstall()
    let client = lab.launch()
    _ = try await client.data(for: lab.request("/token"))
    #expect(lab.apple.count(of: .generateAssertion) == 1)
    try await client.forget()
    #expect(lab.phone.keychain.state.current.items.isEmpty)
    _ = try await client.data(for: lab.request("/token"))
    #expect(lab.apple.attestedKeyCount == 3)
    #expect(lab.backend.signingKeys.current.count == 2)
  }
}
