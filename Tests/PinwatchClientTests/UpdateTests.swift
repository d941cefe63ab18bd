import Foundation
import PinwatchClient
import PinwatchCore
import PinwatchLab
import PinwatchPKI
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Suite struct UpdateTests {
  private let lab: PinningFixture

  init() throws {
    lab = try PinningFixture()
  }

  private func refusal(of update: [UInt8], by pinning: Pinning) async throws -> PinUpdateError.Reason {
    try await failure(PinUpdateError.self) { try await lab.deliver(update, to: pinning) }.reason
  }

  private var fetchCount: Int { lab.phone.internet.requests.count { $0.url == lab.pinServer.updateURL } }

  @Test func anUpdateRescuesTheVeryRequestThatWasRefused() async throws {
    let pinning = try lab.launch()
    try lab.moveServer(to: lab.summit)
    #expect(try await lab.refusal(by: pinning) == .mismatch)
    lab.pinServer.publish(try lab.update(1, pinning: lab.summit))
    lab.phone.clock.advance(by: 60)
    let results = await concurrently(100) { _ in try await lab.refusal(by: pinning) }
    #expect(try results.allSatisfy { try $0.get() == nil })
    #expect(fetchCount == 2)
  }

  @Test func aRequestThatWasRedirectedIsNotRepeated() async throws {
    let gate = Gate()
    lab.phone.internet.serve("old.example.test") { _ in
      try Reply(307, headers: ["Location": "https://\(PinningFixture.host)/"])
    }
    lab.phone.internet.meddle { request, deliver in
      if request.url == lab.pinServer.updateURL { await gate.wait() }
      return try await deliver(request)
    }
    try lab.moveServer(to: lab.summit)
    lab.pinServer.publish(try lab.update(1, pinning: lab.summit))
    let pinning = try lab.launch()
    async let refusal = lab.refusal(by: pinning, of: "old.example.test")
    try await waitUntil { !lab.failures.current.isEmpty }
    gate.open()
    #expect(try await refusal == .mismatch)
    #expect(pinning.status.serial == 1)
    #expect(lab.phone.internet.requests.count { $0.url?.host() == "old.example.test" } == 1)
  }

  @Test func anUpdateReplacesAllPinsAndEndsOpenConnections() async throws {
    let pinning = try lab.launch()
    #expect(try await lab.refusal(by: pinning) == nil)
    try await lab.deliver(lab.update(1, pinning: lab.summit), to: pinning)
    #expect(try await lab.refusal(by: pinning) == .mismatch)
  }

  @Test func updatesAndReportsPassAHostWhosePinsFail() async throws {
    let tls = try TLSServer([lab.summit.server(SimulatedPinServer.host)])
    let pinServer = try SimulatedPinServer(on: lab.phone.internet, tls: tls)
    try lab.moveServer(to: lab.summit)
    let pinning = try lab.launch(
      PinningPolicy(domains: [.pinned("example.test", includeSubdomains: true, pins: [.ca(lab.harbour.pin)])]))
    #expect(try await lab.refusal(by: pinning) == .mismatch)
    #expect(pinServer.reports.count == 1)
    pinServer.publish(try lab.update(1, pinning: lab.summit))
    #expect(try await pinning.refresh().serial == 1)
  }

  @Test func aBadUpdateChangesNothing() async throws {
    let pinning = try lab.launch()
    let good = try lab.update(7, pinning: lab.harbour)
    let status = try await lab.deliver(good, to: pinning)
    let next = try lab.update(8, pinning: lab.summit, mode: .off)
    let signature = good.suffix(86)
    let refused: [([UInt8], PinUpdateError.Reason)] = [
      (try lab.update(8, pinning: lab.summit, by: .generate()), .signature),
      (next.dropLast(86) + signature, .signature),
      (try lab.update(8, pinning: lab.summit, app: "test.example.other"), .app),
      (try lab.update(6, pinning: lab.summit), .rollback),
      (try lab.update(7, pinning: lab.summit), .rollback),
      (try lab.update(7, pinning: lab.summit, by: lab.offlineKey), .rollback),
      (next.dropLast(10), .malformed),
      (next + Array(repeating: 0x20, count: 256 << 10), .malformed),
      (Array("<html>Sign in to this network</html>".utf8), .malformed),
      ([], .malformed),
    ]
    for (update, reason) in refused {
      #expect(try await refusal(of: update, by: pinning) == reason)
    }
    lab.phone.clock.advance(by: 31 * .day)
    #expect(try await refusal(of: next, by: pinning) == .expired)
    #expect(pinning.status == status)
    #expect(try lab.launch().status == status)
  }

  @Test func aFailedFetchChangesNothing() async throws {
    let pinning = try lab.launch()
    let status = try await lab.deliver(lab.update(7, pinning: lab.harbour, mode: .report), to: pinning)
    let next = try lab.update(8, pinning: lab.summit)
    lab.phone.internet.meddle { _, _ in throw URLError(.notConnectedToInternet) }
    #expect(try await refusal(of: next, by: pinning) == .unavailable)
    lab.phone.internet.meddle { _, _ in try Reply(500, Data(next)) }
    #expect(try await refusal(of: next, by: pinning) == .unavailable)
    #expect(pinning.status == status)
  }

  @Test func aFetchThatHangsIsGivenUp() async throws {
    let gate = Gate()
    defer { gate.open() }
    lab.phone.internet.meddle { _, _ in
      await gate.wait()
      return try Reply(404)
    }
    let pinning = try lab.launch()
    async let reason = refusal(of: [], by: pinning)
    try await waitUntil { lab.phone.clock.sleeperCount == 1 }
    lab.phone.clock.advance(by: 30)
    #expect(try await reason == .unavailable)
  }

  @Test func theSameUpdateAgainIsNoErrorUntilItExpires() async throws {
    let pinning = try lab.launch()
    let update = try lab.update(7, pinning: lab.harbour)
    #expect(try await lab.deliver(update, to: pinning) == lab.deliver(update, to: pinning))
    lab.phone.clock.advance(by: 31 * .day)
    #expect(try await refusal(of: update, by: pinning) == .expired)
  }

  @Test(arguments: [PinUpdate.Mode.off, .report])
  func aKillSwitchEndsWithItsUpdateWhosePinsStay(mode: PinUpdate.Mode) async throws {
    let pinning = try lab.launch()
    try await lab.deliver(lab.update(1, pinning: lab.summit, mode: mode), to: pinning)
    #expect(try await lab.refusal(by: pinning) == nil)
    #expect(lab.pinServer.reports.count == (mode == .report ? 1 : 0))
    lab.phone.clock.advance(by: 30 * .day)
    #expect(try await lab.refusal(by: pinning) == .mismatch)
    try lab.moveServer(to: lab.summit)
    #expect(try await lab.refusal(by: lab.launch()) == nil)
  }

  @Test func noUpdateIsStricterThanTheApp() async throws {
    #expect(try await lab.deliver(lab.update(1, pinning: lab.summit), to: lab.launch(mode: .off)).mode == .off)
    #expect(try lab.launch(mode: .report).status.mode == .report)
    #expect(
      try await lab.deliver(lab.update(2, pinning: lab.summit, mode: .off), to: lab.launch(mode: .report)).mode == .off)
  }

  @Test func aStolenKeyCannotBlockTheRescue() async throws {
    let pinning = try lab.launch()
    let stolen = lab.everydayKey.publicKey.thumbprint(using: lab.phone.cryptography)
    let offline = lab.offlineKey.publicKey.thumbprint(using: lab.phone.cryptography)
    try await lab.deliver(lab.update(5, pinning: lab.harbour, by: lab.offlineKey), to: pinning)
    let theft = try lab.update(PinUpdate.highestSerial, pinning: lab.summit) { $0.revokedKeys = [offline, stolen] }
    try await lab.deliver(theft, to: pinning)

    func rescue(_ serial: Int64) throws -> [UInt8] {
      try lab.update(serial, pinning: lab.harbour, by: lab.offlineKey) { $0.revokedKeys = [stolen] }
    }
    // The offline key's own serial still counts, and a refused update revokes nothing.
    #expect(try await refusal(of: rescue(4), by: pinning) == .rollback)
    #expect(pinning.status.serial == PinUpdate.highestSerial)
    #expect(try await lab.deliver(rescue(6), to: pinning).serial == 6)

    try await lab.deliver(lab.update(7, pinning: lab.harbour, by: lab.offlineKey), to: pinning)
    #expect(try await refusal(of: theft, by: lab.launch(minimumSerial: 100)) == .signature)
  }

  @Test func aNewReleaseIgnoresWhatItWouldNotTake() async throws {
    let update = try lab.update(7, pinning: lab.summit)
    try await lab.deliver(update, to: lab.launch())
    #expect(try lab.launch(minimumSerial: 7).status.serial == 7)
    #expect(try lab.launch(minimumSerial: 8).status.serial == nil)
    #expect(try lab.launch(keys: [.generate(), lab.offlineKey]).status.serial == nil)
    #expect(try await refusal(of: update, by: lab.launch(minimumSerial: 8)) == .rollback)
  }

  @Test func updatesAreSoughtHourlyAndSoonerAfterAFailure() async throws {
    lab.pinServer.publish(try lab.update(1, pinning: lab.harbour))
    let pinning = try lab.launch()
    for (wait, expected) in [(0, 1), (3599, 1), (1, 2)] as [(TimeInterval, Int)] {
      lab.phone.clock.advance(by: wait)
      _ = try await lab.refusal(by: pinning)
      #expect(fetchCount == expected)
    }
    try await lab.deliver(lab.update(2, pinning: lab.summit), to: pinning)
    for (wait, expected) in [(59, 3), (1, 4)] as [(TimeInterval, Int)] {
      lab.phone.clock.advance(by: wait)
      #expect(try await lab.refusal(by: pinning) == .mismatch)
      #expect(fetchCount == expected)
    }
  }

  @Test func anUpdateThatIsMissingIsSoughtLessAndLessOftenUntilAConnectionFails() async throws {
    let pinning = try lab.launch()
    var minutesWithAFetch: [Int] = []
    for minute in 0..<190 {
      #expect(try await lab.refusal(by: pinning) == nil)
      if fetchCount > minutesWithAFetch.count { minutesWithAFetch.append(minute) }
      lab.phone.clock.advance(by: 60)
    }
    #expect(minutesWithAFetch == [0, 1, 3, 7, 15, 31, 63, 123, 183])
    let failing = try lab.launch(PinningPolicy(domains: [.pinned(PinningFixture.host, pins: [.ca(lab.summit.pin)])]))
    for _ in 0..<4 {
      #expect(try await lab.refusal(by: failing) == .mismatch)
      lab.phone.clock.advance(by: 60)
    }
    #expect(fetchCount == minutesWithAFetch.count + 4)
  }

  @Test func twoDifferentKeysAreNeeded() async throws {
    for keys in [[lab.everydayKey], [lab.everydayKey, lab.everydayKey]] {
      #expect(
        try await failure(ClientSetupError.self) { try lab.launch(keys: keys) }.description.contains("two or more"))
    }
  }
}
