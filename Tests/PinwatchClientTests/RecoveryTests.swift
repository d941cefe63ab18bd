import Foundation
import PinwatchClient
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A test or two for each row of the table in docs/client.md.
@Suite struct RecoveryTests {
  private let lab: AttestFixture

  init() throws {
    lab = try AttestFixture()
  }

  private var attestedIDs: Set<String> { Set(lab.apple.state.current.attestInputs.map(\.keyID)) }
  private var attestedHashes: Set<Data> { Set(lab.apple.state.current.attestInputs.map(\.hash)) }
  private var keyQuestionCount: Int { lab.phone.internet.requests.count { $0.httpMethod == "GET" } }

  @Test func whenAppleIsDownTheKeyAndTheHashAreKeptEvenAcrossLaunches() async throws {
    lab.meddle(with: "/v1/challenges") { request, deliver in
      try await Reply(200, deliver(request).body.dropLast() + #", "retryAfter": 45}"#.utf8)
    }
    lab.apple.fail(.attestKey, with: .serverUnavailable)
    let error = try await lab.paymentFailure(with: lab.launch())
    #expect(error.kind == .retryLater)
    #expect(error.retryAfter == 45)
    lab.phone.clock.advance(by: 45)
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect((lab.apple.count(of: .attestKey), attestedIDs.count, attestedHashes.count) == (2, 1, 1))
  }

  @Test func aChallengeThatExpiredMeanwhileIsReplacedAndTheKeyIsNot() async throws {
    lab.apple.fail(.attestKey, with: .serverUnavailable)
    _ = try await lab.paymentFailure(with: lab.launch())
    lab.phone.clock.advance(by: 600)
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect((lab.apple.attestedKeyCount, attestedIDs.count, attestedHashes.count) == (1, 1, 2))
  }

  @Test func whenTheUploadsReplyIsLostTheServerIsAsked() async throws {
    lab.meddle(with: "/v1/keys") { request, deliver in
      _ = try await deliver(request)
      throw URLError(.networkConnectionLost)
    }
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect((lab.apple.attestedKeyCount, lab.requests(to: "/v1/keys").count, keyQuestionCount) == (1, 1, 1))
  }

  @Test(arguments: [(10, 1), (600, 2)] as [(TimeInterval, Int)])
  func anUploadThatIsLostIsRepeatedWhileItCanStillWork(wait: TimeInterval, keys: Int) async throws {
    lab.meddle(with: "/v1/keys") { _, _ in throw URLError(.notConnectedToInternet) }
    let error = try await lab.paymentFailure(with: lab.launch())
    #expect(error.kind == .retryLater)
    #expect(error.cause is URLError)
    lab.phone.clock.advance(by: wait)
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect(lab.apple.attestedKeyCount == keys)
  }

  @Test(arguments: [(401, AttestError.Kind.rejected), (403, .rejected), (502, .retryLater)])
  func aGatewaysRefusalCostsNoKey(status: Int, kind: AttestError.Kind) async throws {
    let client = lab.launch()
    lab.meddle(with: "/v1/keys") { _, _ in try Reply(status) }
    #expect(try await lab.paymentFailure(with: client).kind == kind)
    #expect(try await lab.pay(with: client) == 200)
    #expect(lab.apple.attestedKeyCount == 1)
  }

  @Test func anInvalidKeyThatTheServerHasIsKept() async throws {
    // The Keychain comes back from a backup that was made half way through the enrolment.
    lab.apple.fail(.attestKey, with: .serverUnavailable)
    _ = try await lab.paymentFailure(with: lab.launch())
    let halfWay = lab.phone.keychain.state.current.items
    try await lab.launch().enrol()
    lab.phone.keychain.state.withLock { $0.items = halfWay }
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect((lab.apple.count(of: .attestKey), lab.apple.count(of: .generateKey), keyQuestionCount) == (3, 1, 1))
  }

  @Test func anInvalidKeyThatTheServerLacksIsReplacedWithANewChallenge() async throws {
    lab.apple.fail(.attestKey, with: .invalidKey)
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect((attestedIDs.count, attestedHashes.count, keyQuestionCount) == (2, 2, 1))
  }

  @Test func anInvalidKeyIsReplacedOnlyOnce() async throws {
    let client = lab.launch()
    lab.apple.fail(.attestKey, with: .invalidKey, .invalidKey, .invalidKey)
    for _ in 0..<2 { #expect(try await lab.paymentFailure(with: client).kind == .rejected) }
    #expect(lab.apple.count(of: .attestKey) == 2)
  }

  @Test(arguments: [
    (DeviceCheckError.unknownSystemFailure, AttestError.Kind.retryLater), (.invalidInput, .retryLater),
    (.featureUnsupported, .unsupported),
  ])
  func afterAnyOtherErrorTheNextTryHasANewKey(error: DeviceCheckError, kind: AttestError.Kind) async throws {
    lab.apple.fail(.attestKey, with: error)
    #expect(try await lab.paymentFailure(with: lab.launch()).kind == kind)
    #expect(lab.apple.count(of: .generateKey) == 1)
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect(attestedIDs.count == 2)
  }

  @Test(arguments: [DeviceCheckError.invalidKey, .invalidInput, .unknownSystemFailure])
  func aKeyThatCannotAssertIsReplaced(error: DeviceCheckError) async throws {
    lab.apple.fail(.generateAssertion, with: error)
    #expect(try await lab.pay(with: lab.launch()) == 200)
    #expect(
      (lab.apple.attestedKeyCount, lab.requests(to: "/v1/challenges").count, lab.backend.actions.count) == (2, 4, 1))
  }

  @Test func aKeyThatCannotAssertIsReplacedOnlyOnce() async throws {
    let client = lab.launch()
    lab.apple.fail(.generateAssertion, with: .invalidKey, .invalidKey, .invalidKey)
    for _ in 0..<2 { #expect(try await lab.paymentFailure(with: client).kind == .rejected) }
    #expect(lab.apple.attestedKeyCount == 2)
    #expect(lab.requests(to: "/asserted").isEmpty)
    lab.phone.clock.advance(by: 60)
    #expect(try await lab.pay(with: client) == 200)
  }

  @Test(arguments: [true, false])
  func aHundredCallersReplaceALostKeyOnce(isLostOnThePhone: Bool) async throws {
    let client = lab.launch()
    try await client.enrol()
    if isLostOnThePhone { lab.phone.restore() } else { try await lab.backend.removeKeys() }
    let results = await concurrently(100) { _ in try await lab.pay(with: client) }
    #expect(try results.allSatisfy { try $0.get() == 200 })
    #expect((lab.apple.attestedKeyCount, lab.backend.actions.count) == (2, 100))
  }

  @Test func aRequestThatWasOvertakenIsMadeAgainWithTheSameKey() async throws {
    // Another process has the same key, and its later request arrives first.
    lab.meddle(with: "/asserted") { request, deliver in
      try await lab.pay(with: lab.launch(), body: "later")
      return try await deliver(request)
    }
    #expect(try await lab.pay(with: lab.launch(), body: "earlier") == 200)
    #expect(lab.backend.actions == ["later", "earlier"])
    #expect(Set(lab.requests(to: "/asserted").map { $0.value(forHTTPHeaderField: "X-Attest-Challenge") }).count == 3)
    #expect(lab.apple.attestedKeyCount == 1)
  }

  @Test func aRequestThatStaysStaleIsGivenUp() async throws {
    lab.meddle(with: "/asserted", times: .max) { _, _ in try Reply(409, error: "stale") }
    #expect(try await lab.paymentFailure(with: lab.launch()).kind == .retryLater)
    #expect(lab.requests(to: "/asserted").count == 3)
  }

  @Test func aRequestWhoseReplyIsLostIsNotRepeated() async throws {
    lab.meddle(with: "/asserted") { request, deliver in
      _ = try await deliver(request)
      throw URLError(.timedOut)
    }
    #expect(try await lab.paymentFailure(with: lab.launch()).kind == .retryLater)
    #expect(lab.backend.actions.count == 1)
  }

  @Test(arguments: [false, true])
  func aKillBetweenAnyTwoStepsIsSurvived(afterRestore: Bool) async throws {
    var extraKeys: [Int] = []
    for steps in 0..<200 {
      let lab = try AttestFixture()
      let request = try lab.request("/token")
      if afterRestore {
        _ = try await lab.launch().data(for: request)
        lab.phone.restore()
      }
      let keysNeeded = afterRestore ? 2 : 1
      let lifeline = Lifeline(steps: steps)
      _ = try? await lab.launch(on: lab.phone.launch(lifeline: lifeline)).data(for: request)
      #expect(try await lab.launch().data(for: request).1.statusCode == 200, "killed after \(steps) steps")
      #expect(try await lab.backend.keyCount() == keysNeeded, "killed after \(steps) steps")
      extraKeys.append(lab.apple.attestedKeyCount - keysNeeded)
      if !lifeline.isCut { break }
    }
    // A key is lost only if the app dies after Apple has attested it and before the attestation is stored.
    #expect((40..<200).contains(extraKeys.count))
    #expect(extraKeys.drop { $0 == 0 }.drop { $0 == 1 }.allSatisfy { $0 == 0 })
    #expect(extraKeys.reduce(0, +) <= 4)
  }
}
