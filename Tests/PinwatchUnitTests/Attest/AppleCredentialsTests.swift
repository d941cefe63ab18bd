import PinwatchAttest
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct AppleCredentialsTests {
  var fixture: AppleFixture
  let token = Data([1, 2, 3])

  init() throws { fixture = try AppleFixture() }

  @Test func aJWTIsKeptForThirtyMinutesOrUntilTheClockGoesBack() async throws {
    let start = Date()
    for seconds: TimeInterval in [0, 1799, 1800, 1700] {
      fixture.apple.time = start + seconds
      try await fixture.deviceCheck().validate(token, at: start + seconds)
    }
    let sent = fixture.authorizations
    #expect(sent.map { sent.firstIndex(of: $0) } == [0, 0, 2, 3])
  }

  @Test func aRefusedJWTIsNotSentAgain() async throws {
    fixture.apple.replyNext(.expiredAuthorizationToken)
    #expect(await deviceCheckOutcome { try await fixture.deviceCheck().validate(token) } == "server-fault")
    try await fixture.deviceCheck().validate(token)
    #expect(Set(fixture.authorizations).count == 2)
  }

  @Test(arguments: ["team", "key id", "key"])
  mutating func appleRefusesOtherCredentials(wrong: String) async throws {
    fixture.credentials = try AppleCredentials(
      teamID: wrong == "team" ? "OTHERTEAM1" : fixture.apple.teamID,
      keyID: wrong == "key id" ? "OTHERKEY01" : fixture.apple.keyID,
      privateKeyPEM: wrong == "key" ? LabKey().privatePEM : fixture.apple.privateKeyPEM)
    let service = fixture.deviceCheck()
    #expect(await deviceCheckOutcome { try await service.validate(token) } == "server-fault")
  }

  @Test func badSettingsAreRefusedAndNotQuoted() throws {
    let (id, pem) = (fixture.apple.keyID, fixture.apple.privateKeyPEM)
    let cases = [
      ("", id, pem, "team id"), (id, pem, pem, "key id"), (id, id, pem + pem, ".p8"),
      (id, id, String(pem.dropLast(40)), ".p8"), (id, id, try LabKey(.ec("P-384")).privatePEM, ".p8"),
    ]
    for (team, key, text, words) in cases {
      let error = #expect(throws: AttestSetupError.self) {
        try AppleCredentials(teamID: team, keyID: key, privateKeyPEM: text)
      }
      #expect(error?.description.holds(words) == true && error?.description.holds("MIG") == false)
    }
  }

  @Test func printingShowsOnlyTheIDs() async throws {
    try await fixture.deviceCheck().validate(token)
    var text = String(reflecting: fixture.deviceCheck())
    dump(fixture.deviceCheck(), to: &text)
    #expect(text.holds(fixture.apple.keyID))
    #expect(!text.holds("eyJ") && !text.holds("P256PrivateKey"))
  }

  @Test(arguments: [true, false])
  mutating func anEchoedJWTIsKeptOutOfErrors(transportThrows: Bool) async throws {
    fixture.transport = StubTransport { _, headers, _ in
      let echo = "\u{1b}[2J " + headers["Authorization", default: ""]
      if transportThrows { throw LabError(echo) }
      return (status: 401, body: Data(echo.utf8))
    }
    let service = fixture.deviceCheck()
    let token = token
    let error = await #expect(throws: DeviceCheckError.self) { try await service.validate(token) }
    let text = try #require(error).description
    #expect(text.holds("Bearer [JWT]") && !text.holds("eyJ") && !text.holds("\u{1b}"))
  }
}
