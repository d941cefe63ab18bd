import Foundation
import PinwatchClient
import PinwatchFormats
import PinwatchLab
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The tool and the library, each given the other's output.
@Suite struct ClientAgreementTests {
  enum Situation: CaseIterable {
    case pinnedRoot, pinnedLeaf, otherRoot, pinOnlySentAlong, crossSignedRoot, intercepted, wrongName
  }

  private let update: UpdateFixture
  private var pki: PKIFixture { update.pki }

  init() throws {
    update = try UpdateFixture()
    try #require(pki.run(["update", "keygen", "--out", "offline.pem"]).status == 0)
  }

  /// What is pinned and served, and what `explain` should make of a report. With no cause, the app connects.
  private func arrange(_ situation: Situation) throws -> (pin: String, chain: [LabCertificate], cause: String?) {
    let spare = caPin(pki.spareRoot)
    return switch situation {
    case .pinnedRoot: (caPin(pki.root), pki.chain, nil)
    case .pinnedLeaf: (pinEntry(pki.leaf.pin, "leaf"), pki.chain, nil)
    case .otherRoot: (spare, pki.chain, "stale-pins")
    case .pinOnlySentAlong: (spare, pki.chain + [pki.spareRoot], "stale-pins")
    case .crossSignedRoot: (spare, try pki.chain + [pki.spareRoot.crossSign(pki.root)], "stale-pins")
    case .intercepted: (spare, [try LabCertificate.root("Proxy").server(sampleHost) { $0.logs = [] }], "interception")
    case .wrongName: (caPin(pki.root), [try pki.issuer.server("other.example.test"), pki.issuer], "bad-chain")
    }
  }

  @Test(arguments: Situation.allCases)
  func checkForetellsWhatTheAppDoesAndExplainSaysWhy(situation: Situation) async throws {
    let (pin, chain, cause) = try arrange(situation)
    try pki.writePinSet([pin, pinEntry(amazonRoot1)], top: #""platforms": ["pinwatch"]"#)
    #expect(try pki.judge(chain).connects == [cause == nil])
    try update.sign("--force")

    let phone = try SimulatedPhone()
    let pinServer = try SimulatedPinServer(on: phone.internet)
    pinServer.publish(try update.folder.bytes(of: "pins.jws"))
    phone.internet.trust([pki.root, pki.spareRoot])
    phone.internet.serve(sampleHost, tls: try TLSServer(chain)) { _ in try Reply(200) }
    let keys = try ["key.pem.pub", "offline.pem.pub"].map {
      String(decoding: try update.folder.bytes(of: $0), as: UTF8.self)
    }
    let pinning = try Pinning(
      policy: PinningPolicy(domains: []), mode: .enforce,
      updates: PinUpdateSource(url: pinServer.updateURL, publicKeys: keys, minimumSerial: 1),
      reportURL: pinServer.reportURL, onFailure: { _ in }, on: phone.launch(bundleID: UpdateFixture.app))
    try await pinning.refresh()
    let reply = try? await pinning.data(for: URLRequest(url: URL(checking: "https://\(sampleHost)/")))
    await pinning.finishChores()
    #expect((reply != nil) == (cause == nil))

    let causes = try pinServer.reports.map { report in
      try update.folder.write("report.json", bytes: Array(report))
      return try pki.run(["explain", "report.json", "--format", "json"]).json["reports"].list.first?["cause"].text
    }
    #expect(causes == (cause.map { [$0] } ?? []))
  }
}
