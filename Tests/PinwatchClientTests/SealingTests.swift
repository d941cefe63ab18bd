import Foundation
import PinwatchClient
import PinwatchCore
import PinwatchLab
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Suite struct SealingTests {
  private let lab: AttestFixture
  private let client: AttestClient

  init() throws {
    lab = try AttestFixture()
    let key = try LabKey()
    lab.backend.sealingKeys.withLock { $0 = ["k1": key] }
    client = lab.launch { $0.sealingKey = ("k1", key.publicPEM) }
  }

  private func send(_ path: String = "/open/sealed", _ proof: AttestClient.Proof = .omitted) async throws -> (
    Data, HTTPURLResponse
  ) {
    try await client.data(for: lab.request(path, body: "card 4242"), proof: proof, sealed: true)
  }

  @Test(arguments: [
    ("/asserted", AttestFixture.payment), ("/token", .token), ("/signed", .signature), ("/open", .omitted),
  ])
  func aBodyAndItsReplyCrossTheGatewaySealed(path: String, proof: AttestClient.Proof) async throws {
    let seen = Locked(Data())
    lab.meddle(with: path + "/sealed") { request, deliver in
      let reply = try await deliver(request)
      seen.withLock { $0 = (request.httpBody ?? Data()) + reply.body }
      return reply
    }
    #expect(try await send(path + "/sealed?to=%37", proof).0 == Data("card 4242".utf8))
    #expect(lab.backend.actions == ["card 4242"])
    #expect(seen.current.contains("ciphertext".utf8) && !seen.current.contains("card 4242".utf8))
  }

  @Test func eachRetryIsSealedAfresh() async throws {
    lab.meddle(with: "/asserted/sealed") { _, _ in try Reply(409, error: "stale") }
    _ = try await send("/asserted/sealed", AttestFixture.payment)
    #expect(Set(lab.requests(to: "/asserted/sealed").map(\.httpBody)).count == 2)
  }

  @Test func aGatewayCanForgeAnErrorButNoSuccess() async throws {
    let earlier = Locked(Data())
    lab.meddle(with: "/open/sealed") { request, deliver in
      let reply = try await deliver(request)
      earlier.withLock { $0 = reply.body }
      return reply
    }
    _ = try await send()
    for forged in [Data(), Data("paid".utf8), earlier.current] {
      lab.meddle(with: "/open/sealed") { _, _ in try Reply(200, forged) }
      #expect(try await failure(AttestError.self) { try await send() }.kind == .rejected)
    }
    lab.meddle(with: "/open/sealed") { _, _ in try Reply(502, Data("bad gateway".utf8)) }
    #expect(try await send().1.statusCode == 502)
  }

  @Test func withNoKeyNothingIsSent() async throws {
    _ = try await failure(ClientSetupError.self) {
      try await lab.launch().data(for: lab.request("/open/sealed"), proof: .omitted, sealed: true)
    }
    #expect(lab.phone.internet.requests.isEmpty)
  }

  @Test func aKeyInAPinUpdateReplacesTheBuiltInOne() async throws {
    let pins = try PinningFixture()
    let backend = try SimulatedBackend(for: pins.phone, tls: pins.server)
    let (old, new) = (try LabKey(), try LabKey())
    backend.sealingKeys.withLock { $0 = ["k2": new] }
    let point = try #require(P256Point(subjectPublicKeyInfo: new.publicDER))
    let pinning = try pins.launch()
    let update = try pins.update(1, pinning: pins.harbour) {
      $0.sealingKeys = [PinUpdate.SealingKey(id: "k2", key: point)]
    }
    try await pins.deliver(update, to: pinning)
    let client = lab.launch(on: pins.phone.launch(), pinning: pinning) { $0.sealingKey = ("k1", old.publicPEM) }
    _ = try await client.data(for: lab.request("/asserted/sealed"), proof: AttestFixture.payment, sealed: true)
    #expect(backend.actions == ["7 coins"])
  }
}
