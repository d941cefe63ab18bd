import Foundation
import PinwatchClient
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Suite struct ProofTests {
  private static let proofs: [(String, AttestClient.Proof)] = [
    ("/asserted", AttestFixture.payment), ("/token", .token), ("/signed", .signature),
  ]

  private let lab: AttestFixture

  init() throws {
    lab = try AttestFixture()
  }

  private func status(_ path: String, _ proof: AttestClient.Proof = .token, from client: AttestClient) async throws
    -> Int
  {
    try await client.data(for: lab.request(path), proof: proof).1.statusCode
  }

  private func values(of header: String, to path: String) -> Set<String?> {
    Set(lab.requests(to: path).map { $0.value(forHTTPHeaderField: header) })
  }

  @Test(arguments: proofs)
  func aProofCoversAnOddPathAndWorksOnce(path: String, proof: AttestClient.Proof) async throws {
    let replay = Locked(0)
    lab.meddle(with: path + "/a%2Fb%20c/") { request, deliver in
      let reply = try await deliver(request)
      let second = try await deliver(request).response.statusCode
      replay.withLock { $0 = second }
      return reply
    }
    #expect(try await status(path + "/a%2Fb%20c/?q=%26+#top", proof, from: lab.launch()) == 200)
    #expect(replay.current == (path == "/token" ? 401 : 409))
  }

  @Test(arguments: proofs)
  func aWrongClockSpoilsNoProof(path: String, proof: AttestClient.Proof) async throws {
    let client = lab.launch()
    for error in [7200, -86_400] as [TimeInterval] {
      lab.phone.clock.setError(error)
      #expect(try await status(path, proof, from: client) == 200)
    }
  }

  @Test(arguments: proofs)
  func aRedirectIsNotFollowed(path: String, proof: AttestClient.Proof) async throws {
    lab.meddle(with: path) { _, _ in try Reply(307, headers: ["Location": "https://elsewhere.example.test/"]) }
    #expect(try await status(path, proof, from: lab.launch()) == 307)
  }

  @Test(arguments: proofs)
  func noCacheMayAnswer(path: String, proof: AttestClient.Proof) async throws {
    _ = try await status(path, proof, from: lab.launch())
    #expect(lab.requests(to: path).map(\.cachePolicy) == [.reloadIgnoringLocalCacheData])
  }

  @Test func anErrorDoesNotPrintTheURL() async throws {
    lab.meddle(with: "/token") { request, _ in
      throw URLError(.timedOut, userInfo: [NSURLErrorFailingURLErrorKey: try #require(request.url)])
    }
    let error = try await failure(AttestError.self) { try await status("/token?code=hunter2", from: lab.launch()) }
    #expect("\(error)" == "the server could not be reached: URLError -1001 [retryLater]")
  }

  @Test func theAppsOwnErrorsAreHandedOn() async throws {
    let client = lab.launch()
    for (code, word) in [(401, "signed-out"), (403, "not-yours"), (409, "sold-out"), (500, "stale")] {
      for (path, proof) in Self.proofs {
        lab.meddle(with: path) { _, _ in try Reply(code, error: word) }
        #expect(try await status(path, proof, from: client) == code)
      }
    }
  }

  @Test func aRequestThatIsAlteredOnTheWayIsRejected() async throws {
    lab.meddle(with: "/asserted") { request, deliver in
      var altered = request
      altered.httpBody = Data("700 coins".utf8)
      return try await deliver(altered)
    }
    #expect(try await lab.paymentFailure(with: lab.launch()).kind == .rejected)
    #expect(lab.apple.attestedKeyCount == 1)
  }

  @Test func aHundredCallersShareOneTokenAndNoProof() async throws {
    let client = lab.launch()
    let results = await concurrently(100) { _ in try await status("/token", from: client) }
    #expect(try results.allSatisfy { try $0.get() == 200 })
    #expect((lab.requests(to: "/v1/tokens").count, values(of: "DPoP", to: "/token").count) == (1, 100))
  }

  @Test func aTokenIsRenewedBeforeItExpiresAndUsedMeanwhile() async throws {
    let client = lab.launch()
    _ = try await status("/token", from: client)
    lab.meddle(with: "/v1/tokens") { _, _ in try Reply(503) }
    for (wait, fetches) in [(470, 1), (20, 2), (20, 3), (120, 3), (3600, 4)] as [(TimeInterval, Int)] {
      lab.phone.clock.advance(by: wait)
      #expect(try await status("/token", from: client) == 200)
      await client.finishChores()
      #expect(lab.requests(to: "/v1/tokens").count == fetches)
    }
    #expect(lab.requests(to: "/token").count == 6)
  }

  @Test func aRefusedTokenIsReplacedOnceForAllCallers() async throws {
    let client = lab.launch { $0.usesAuthorizationHeader = true }
    _ = try await status("/token", from: client)
    try lab.backend.tokens.replaceKey()
    let results = await concurrently(100) { _ in try await status("/token", from: client) }
    #expect(try results.allSatisfy { try $0.get() == 200 })
    #expect(values(of: "Authorization", to: "/token").count == 2)
    #expect(values(of: "X-App-Token", to: "/token") == [nil])
  }

  @Test func aTokenThatIsAlwaysRefusedIsRejected() async throws {
    lab.meddle(with: "/token", times: .max) { _, _ in
      try Reply(401, headers: ["WWW-Authenticate": "DPoP error=\"invalid_token\""])
    }
    #expect(try await failure(AttestError.self) { try await status("/token", from: lab.launch()) }.kind == .rejected)
    #expect(values(of: "DPoP", to: "/token").count == 2)
  }

  @Test func aServersNonceIsTakenUpAndKept() async throws {
    let client = lab.launch()
    lab.backend.tokens.nonce.withLock { $0 = "n-1" }
    for _ in 0..<2 { #expect(try await status("/token", from: client) == 200) }
    #expect((lab.requests(to: "/token").count, lab.requests(to: "/v1/tokens").count) == (3, 1))
  }

  @Test func aSigningKeyThatTheServerLostIsRegisteredAgain() async throws {
    let client = lab.launch()
    _ = try await status("/signed", .signature, from: client)
    lab.backend.signingKeys.withLock { $0 = [:] }
    #expect(try await status("/signed", .signature, from: client) == 200)
    #expect((values(of: "X-Nonce", to: "/signed").count, values(of: "X-Key-Id", to: "/signed").count) == (3, 1))
  }

  @Test func aDebuggerIsOnlyASignalAndOnlyIfAskedFor() async throws {
    lab.phone.isBeingDebugged.withLock { $0 = true }
    #expect(try await status("/token", from: lab.launch()) == 200)
    #expect(values(of: "X-Attest-Debugger", to: "/token") == [nil])
    #expect(try await status("/token", from: lab.launch { $0.sendsDebuggerSignal = true }) == 200)
    #expect(values(of: "X-Attest-Debugger", to: "/token") == [nil, "1"])
  }

  @Test func everyRequestNamesTheAppAndItsVersion() async throws {
    _ = try await status("/token", from: lab.launch { $0.appID = "ABCDE12345.test.example.shop" })
    let claims = lab.phone.internet.requests.map { ["X-App-Id", "X-App-Version"].map($0.value(forHTTPHeaderField:)) }
    #expect(claims == Array(repeating: ["ABCDE12345.test.example.shop", "412"], count: 5))
  }

  @Test func applesOtherProofsAreNewEachTimeOrSayWhyNot() async throws {
    let client = lab.launch()
    #expect(try await client.deviceCheckToken() != client.deviceCheckToken())
    #expect(try await client.appTransaction().deviceVerificationID != nil)
    lab.apple.fail(.appTransaction, with: .unknownSystemFailure)
    #expect(try await failure(AttestError.self) { try await client.appTransaction() }.kind == .retryLater)
    lab.apple.state.withLock { $0.isSupported = false }
    #expect(try await failure(AttestError.self) { try await client.deviceCheckToken() }.kind == .unsupported)
  }

  @Test func aPinFailureIsTheCauseOfARetry() async throws {
    let pins = try PinningFixture()
    try pins.moveServer(to: pins.summit)
    let client = lab.launch(pinning: try pins.launch())
    let error = try await lab.paymentFailure(with: client)
    #expect(error.kind == .retryLater)
    #expect((error.cause as? PinningFailure)?.reason == .mismatch)
  }
}
