import Foundation
import PinwatchCore
import PinwatchPKI
import PinwatchSimulation
import PinwatchSupport
import Testing

@testable import PinwatchClient

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// What is on users' phones has to keep opening, so these names and bytes never change.
@Suite struct StoredFormatTests {
  private static let samples = URL(filePath: #filePath).appending(path: "../../Stored/client-1").standardized
  /// For the account `ann` at the simulated backend.
  private static let accountName = "7eOOGSNYvQdxYV8pyXMKYegRQwXIHQ3JVBk2rdy7uVA"

  private let lab: AttestFixture

  init() throws {
    lab = try AttestFixture()
    try FileManager.default.copyItem(at: Self.samples, to: lab.phone.folder)
    lab.phone.clock.setError(1_798_761_660 - lab.phone.clock.trueTime.timeIntervalSince1970)
  }

  private func sample(_ name: String) throws -> Data { try Data(contentsOf: Self.samples.appending(path: name)) }

  private func store(_ data: Data, in section: String, as account: String) {
    let query = KeychainQuery(service: "pinwatch.\(section).test.example.shop", account: account, accessGroup: nil)
    _ = lab.phone.keychain.add(query, data: data, protection: .afterFirstUnlock)
  }

  @Test func theUpdateTheRevocationAndTheWaitingReportAreKept() async throws {
    let server = try SimulatedPinServer(on: lab.phone.internet)
    let keys = try ["revoked.pub", "offline.pub"].map { String(decoding: try sample($0), as: UTF8.self) }
    let pinning = try Pinning(
      policy: PinningPolicy(domains: []), mode: .enforce,
      updates: PinUpdateSource(url: server.updateURL, publicKeys: keys, minimumSerial: 1), reportURL: server.reportURL,
      onFailure: { _ in }, on: lab.phone.launch())
    #expect(pinning.status.serial == 7 && pinning.status.mode == .report)
    server.publish(try sample("by-revoked-key.jws"))
    #expect(try await failure(PinUpdateError.self) { try await pinning.refresh() }.description.contains("revoked"))
    _ = try await pinning.data(for: lab.request("/open"))
    await pinning.finishChores()
    #expect(server.reports == [Data(#"{"hostname":"api.example.test"}"#.utf8)])
  }

  @Test func anEnrolledKeyNeedsNoEnrolment() async throws {
    store(try sample("key-enrolled.json"), in: "attest", as: Self.accountName)
    try await lab.launch(account: "ann").enrol()
    #expect(lab.phone.internet.requests.isEmpty)
  }

  @Test func anAttestationThatWaitedIsUploaded() async throws {
    store(try sample("key-attested.json"), in: "attest", as: Self.accountName)
    lab.meddle(with: "/v1/keys") { _, _ in try Reply(201) }
    try await lab.launch(account: "ann").enrol()
    let upload = try jsonObject(try #require(lab.requests(to: "/v1/keys").first?.httpBody))
    #expect(upload["attestation"] as? String == "AQID")
  }

  @Test func theAppsItemsAndItsSigningKeyAreKept() async throws {
    let key = try P256PrivateKey.generate()
    let stored = #"{"version":1,"value":{"isInSecureEnclave":false,"representation":"\#(key.pkcs8.base64)"}}"#
    store(Data(stored.utf8), in: "signing", as: "default")
    store(Data(#"{"version":1,"value":"secret"}"#.utf8), in: "items", as: "token")
    for section in ["signing", "items"] {
      try Data().write(to: lab.phone.folder.appending(path: "pinwatch.\(section).test.example.shop.installed"))
    }
    let device = lab.phone.launch()
    #expect(try await Keychain(accessGroup: nil, on: device).read(Keychain.Item<String>("token")) == "secret")
    let publicKey = try await DeviceKey(name: "default", allowsSoftwareKey: true, on: device).publicKey()
    #expect(Array(publicKey) == key.publicKey.bytes)
  }
}
