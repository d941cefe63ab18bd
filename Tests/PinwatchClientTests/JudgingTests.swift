import Foundation
import PinwatchLab
import PinwatchSimulation
import Testing

@testable import PinwatchClient

/// What a handshake with the lab cannot bring about.
@Suite struct JudgingTests {
  private let root: LabCertificate
  private let judge: PinGuard

  init() throws {
    root = try .root("Harbour Root")
    let policy = PinningPolicy(domains: [
      .pinned("example.test", includeSubdomains: true, pins: [.ca(root.pin)]),
      .pinned("xn--bcher-kva.test", pins: [.ca(root.pin)]), .pinned("2001:db8::1", pins: [.ca(root.pin)]),
    ])
    judge = PinGuard(
      builtIn: try policy.validate(), strictestMode: .enforce, updater: nil, reports: nil, onFailure: { _ in },
      device: try SimulatedPhone().launch())
  }

  private func allows(_ host: String, _ certificates: [[UInt8]]) -> Bool {
    judge.allowsConnection(to: host, port: 443) {
      EvaluatedChain(isTrusted: true, certificates: certificates.map { Data($0) })
    }
  }

  @Test(arguments: ["EXAMPLE.test", "example.test.", "a_b.c$d.example.test", "bücher.test", "[2001:DB8::1]"])
  func noSpellingOfAHostEscapesItsPins(host: String) throws {
    #expect(allows(host, [root.der]))
    #expect(!allows(host, [try LabCertificate.root("Summit Root").der]))
  }

  @Test func anUnpinnedHostIsLeftToTheSystem() {
    let isAllowed = judge.allowsConnection(to: "notexample.test", port: 443) {
      Issue.record("its trust was evaluated")
      return EvaluatedChain(isTrusted: false, certificates: [])
    }
    #expect(isAllowed)
  }

  @Test func aChainThatCannotBeReadIsRefused() throws {
    #expect(!allows("example.test", []))
    #expect(!allows("example.test", [Array(root.der.dropLast(200))]))
    #expect(judge.lastRefusal(at: try URL(checking: "https://example.test"))?.reason == .unreadable)
    #expect(allows("example.test", [[0x30, 0], root.der]))
  }
}
