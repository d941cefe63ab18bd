import Foundation
import PinwatchClient
import PinwatchCore
import PinwatchFormats
import PinwatchLab
import PinwatchPKI
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// `PinwatchClient` against the real server, through nginx with the sample config.
struct RealClientTests {
  private static let api = "https://\(LabProxy.host)"

  @Test func anAppIsRescuedByAnUpdateReportsItsFailureAndUsesEveryProof() async throws {
    let phone = try SimulatedPhone()
    let (updateKey, sealingKey) = try (P256PrivateKey.generate(), LabKey())
    let deployment = try LabDeployment(binary: serverBinary, authority: phone.apple.authority)
    try deployment.workspace.write("sealing.pem", sealingKey.privatePEM)
    try deployment.workspace.write("updates/.keep", "")
    let gateway = try Gateway(
      .nginx, on: deployment, variables: ["UPDATES": "updates", "SEALING_KEY": "k1=sealing.pem"])
    phone.internet.serve(through: gateway.proxy)
    let pinning = try Self.pinToAnotherRoot(on: phone, updatedBy: updateKey)
    var options = AttestClient.Options()
    options.authorize = { $0.setValue(LabShop.session(of: "alice"), forHTTPHeaderField: "Authorization") }
    let app = AttestClient(
      server: try URL(checking: Self.api), account: "alice", pinning: pinning, options: options, on: phone.launch())
    func post(_ target: String, _ proof: AttestClient.Proof, sealed: Bool = false) async throws -> String {
      var request = URLRequest(url: try URL(checking: Self.api + target))
      request.httpMethod = "POST"
      request.httpBody = Data("card 4242".utf8)
      let (body, response) = try await app.data(for: request, proof: proof, sealed: sealed)
      return response.statusCode == 200 ? body.text : "\(response.statusCode)"
    }

    let refusal = await #expect(throws: AttestError.self) { try await post("/orders", .token) }
    #expect(refusal?.cause is PinningFailure)
    await pinning.finishChores()
    let groups = try gateway.server.ask(LabRequest("GET", "/v1/report-groups")).json["groups"]?.items ?? []
    #expect(groups.map { [$0["host"]?.string, $0["app"]?.string] } == [[LabProxy.host, SimulatedPhone.bundleID]])

    let update = try Self.signUpdate(pinning: gateway.proxy.root, sealingTo: sealingKey, by: updateKey)
    try deployment.workspace.write("updates/\(SimulatedPhone.bundleID).jws", update)
    #expect(try await pinning.refresh().serial == 1)

    #expect(try await post("/orders?page=2", .token) == "the orders of 'alice', whose app is verified")
    #expect(try await post("/payments/1?note=a%20b", .assertion(purpose: "payment")) == "card 4242")
    #expect(try await post("/payments/2?note=a%20b", .signature) == "card 4242")
    #expect(try await post("/payments/sealed", .assertion(purpose: "payment"), sealed: true) == "card 4242")
    #expect(gateway.shop.api.requests.map { $0.body.text.contains("card 4242") } == [true, true, true, false])
    #expect(try await post("/orders", .omitted) == "401")
    #expect(phone.apple.attestedKeyCount == 1 && gateway.shop.api.requests.count == 4)
  }

  private static func pinToAnotherRoot(on phone: SimulatedPhone, updatedBy key: P256PrivateKey) throws -> Pinning {
    let source = try PinUpdateSource(
      url: URL(checking: "\(api)/v1/pins/\(SimulatedPhone.bundleID)"),
      publicKeys: [armoured(key.publicKey.subjectPublicKeyInfo, as: "PUBLIC KEY"), LabKey().publicPEM], minimumSerial: 1
    )
    return try Pinning(
      policy: PinningPolicy(domains: [.pinned(LabProxy.host, pins: [.ca(LabKey().pin)])]), mode: .enforce,
      updates: source, reportURL: URL(checking: "\(api)/v1/reports"), onFailure: { _ in }, on: phone.launch())
  }

  private static func signUpdate(pinning root: LabCertificate, sealingTo sealingKey: LabKey, by key: P256PrivateKey)
    throws -> String
  {
    let entry = PinUpdate.Entry(pin: try #require(Pin(base64: root.pin)), kind: .ca)
    var update = PinUpdate(
      app: SimulatedPhone.bundleID, serial: 1, issued: Date(), expiry: Date() + .day, mode: .enforce,
      domains: [PinUpdate.Domain(name: HostName(ascii: LabProxy.host), includeSubdomains: false, entries: [entry])])
    let point = try #require(P256Point(subjectPublicKeyInfo: sealingKey.publicDER))
    update.sealingKeys = [PinUpdate.SealingKey(id: "k1", key: point)]
    return try SignedUpdate(signing: update, as: key.publicKey, using: OpenSSLCryptography(), sign: key.rawSignature)
      .text
  }
}
