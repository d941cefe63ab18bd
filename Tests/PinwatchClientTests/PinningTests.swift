import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSimulation
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Suite struct PinningTests {
  private static let host = PinningFixture.host
  private static let otherPin = "C5+lpZ7tcVwmwQIMcRtPbsQtWLABXhQzejna0wHFr8M="

  private let lab: PinningFixture

  init() throws {
    lab = try PinningFixture()
  }

  private func launch(_ domains: PinningPolicy.Domain...) throws -> Pinning {
    try lab.launch(PinningPolicy(domains: domains))
  }

  @Test func aRootThatWasNotSentMatches() async throws {
    #expect(try await lab.refusal(by: lab.launch()) == nil)
    #expect(lab.failures.current.isEmpty)
  }

  @Test(arguments: [LabKey.Kind.ec("P-256"), .ec("P-384"), .ec("P-521"), .rsa(2048), .rsa(4096), .ed25519])
  func everyTypeOfKeyMatches(kind: LabKey.Kind) async throws {
    let issuer = try lab.harbour.authority("Issuer") { $0.key = try LabKey(kind) }
    lab.server.rotate(to: [try issuer.server(Self.host), issuer])
    #expect(try await lab.refusal(by: launch(.pinned(Self.host, pins: [.ca(issuer.pin)]))) == nil)
    #expect(try await lab.refusal(by: launch(.pinned(Self.host, pins: [.ca(Self.otherPin)]))) == .mismatch)
  }

  @Test func aMismatchNamesTheHostAndTheKeysThatWereSeen() async throws {
    let leaf = try lab.summit.server(Self.host)
    lab.server.rotate(to: [leaf])
    #expect(try await lab.refusal(by: lab.launch()) == .mismatch)
    let failure = try #require(lab.failures.current.first)
    #expect(failure.chainPins == [leaf.pin, lab.summit.pin])
    #expect(
      failure.description == "api.example.test:443 was refused: no key on its certificate chain is pinned [mismatch]")
    #expect(!lab.phone.internet.requests.contains { $0.url?.host() == Self.host })
  }

  @Test func aPinnedCertificateThatIsOnlySentAlongDoesNotMatch() async throws {
    lab.server.rotate(to: [try lab.summit.server(Self.host), lab.harbour])
    #expect(try await lab.refusal(by: lab.launch()) == .mismatch)
  }

  @Test(arguments: [Pinning.Mode.enforce, .report])
  func aPinGrantsNoTrust(mode: Pinning.Mode) async throws {
    lab.server.rotate(to: [try lab.harbour.server("other.example.test"), lab.harbour])
    #expect(try await lab.refusal(by: lab.launch(mode: mode)) == .untrusted)
  }

  @Test func withPinsOffTheSystemStillJudges() async throws {
    try lab.moveServer(to: lab.summit)
    #expect(try await lab.refusal(by: lab.launch(mode: .off)) == nil)
    try lab.moveServer(to: .root("Interceptor"))
    let error = try await failure(URLError.self) { try await lab.refusal(by: lab.launch(mode: .off)) as Any }
    #expect(error.code == .serverCertificateUntrusted)
    #expect(lab.failures.current.isEmpty)
  }

  @Test func reportOnlyConnectsAndTells() async throws {
    try lab.moveServer(to: lab.summit)
    #expect(try await lab.refusal(by: lab.launch(mode: .report)) == nil)
    #expect(
      try await lab.refusal(by: launch(.pinned(Self.host, pins: [.ca(lab.harbour.pin)], reportOnly: true))) == nil)
    #expect(lab.failures.current.map(\.wasRefused) == [false, false])
  }

  @Test func onlyTheNearestEntryApplies() async throws {
    let parent = PinningPolicy.Domain.pinned("example.test", includeSubdomains: true, pins: [.ca(Self.otherPin)])
    let subdomain = "eu.\(Self.host)"
    #expect(try await lab.refusal(by: launch(parent), of: subdomain) == .mismatch)
    #expect(try await lab.refusal(by: launch(parent, .unpinned(Self.host))) == nil)
    #expect(try await lab.refusal(by: launch(parent, .unpinned(Self.host)), of: subdomain) == .mismatch)
    let nearer = PinningPolicy.Domain.pinned(Self.host, includeSubdomains: true, pins: [.leaf(lab.harbour.pin)])
    #expect(try await lab.refusal(by: launch(parent, nearer), of: subdomain) == nil)
  }

  @Test func anotherSessionCanLearnWhyItWasCancelled() async throws {
    try lab.moveServer(to: lab.summit)
    let pinning = try lab.launch()
    _ = try await lab.refusal(by: pinning)
    func error(_ code: URLError.Code, _ url: String) throws -> URLError {
      URLError(code, userInfo: [NSURLErrorFailingURLErrorKey: try URL(checking: url)])
    }
    #expect(pinning.failure(behind: try error(.cancelled, "https://API.example.test./a"))?.reason == .mismatch)
    #expect(pinning.failure(behind: try error(.timedOut, "https://api.example.test/a")) == nil)
    #expect(pinning.failure(behind: try error(.cancelled, "https://api.example.test:8443/a")) == nil)
    lab.phone.clock.advance(by: 60)
    #expect(pinning.failure(behind: try error(.cancelled, "https://api.example.test/a")) == nil)
  }

  @Test(arguments: [
    (PinningPolicy.Domain.pinned("*.example.test", pins: [.ca(otherPin)]), "is not a host name"),
    (.pinned("https://example.test", pins: [.ca(otherPin)]), "is not a host name"),
    (.pinned("example.test", pins: []), "has no pins"),
    (.pinned("example.test", pins: [.ca(otherPin), .ca("sha256/\(otherPin)")]), "pin 2 of 'example.test'"),
    (.unpinned("API.example.test."), "twice"),
  ])
  func aFaultyPolicyIsRefused(domain: PinningPolicy.Domain, message: String) async throws {
    let error = try await failure(ClientSetupError.self) {
      try launch(.pinned(Self.host, pins: [.ca(Self.otherPin)]), domain)
    }
    #expect(error.description.contains(message))
  }
}
