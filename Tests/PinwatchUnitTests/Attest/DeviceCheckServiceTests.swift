import PinwatchAttest
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct DeviceCheckServiceTests {
  var fixture: AppleFixture
  let token = Data([0xfb, 0xff, 3])

  init() throws { fixture = try AppleFixture() }

  /// Those of a query, an update and a validation, each after `prepare`.
  private func outcomes(for token: Data, prepare: () -> Void = {}) async -> [String] {
    let service = fixture.deviceCheck()
    prepare()
    let query = await deviceCheckOutcome { _ = try await service.bits(of: token) }
    prepare()
    let update = await deviceCheckOutcome { try await service.setBits(of: token, bit0: true, bit1: true) }
    prepare()
    return [query, update, await deviceCheckOutcome { try await service.validate(token) }]
  }

  @Test func eachDeviceKeepsItsBits() async throws {
    let service = fixture.deviceCheck()
    let time = Date(year: 2027, month: 3, day: 9)
    fixture.apple.time = time
    #expect(try await service.bits(of: token, at: time) == nil)
    for (bit0, bit1) in [(true, false), (false, true), (false, false)] {
      try await service.setBits(of: token, bit0: bit0, bit1: bit1, at: time)
      let bits = try #require(try await service.bits(of: token, at: time))
      #expect(bits.bit0 == bit0 && bits.bit1 == bit1 && bits.lastUpdateMonth == "2027-03")
    }
    #expect(try await service.bits(of: Data([9]), at: time) == nil)
  }

  @Test(arguments: [LabAppleReply.bitStateNotFound, .failedToFindBitState])
  func bothTextsMeanNeverSet(reply: LabAppleReply) async throws {
    try await fixture.deviceCheck().setBits(of: token, bit0: true, bit1: true)
    fixture.apple.replyNext(reply)
    #expect(try await fixture.deviceCheck().bits(of: token) == nil)
  }

  @Test(arguments: [
    (LabAppleReply.badDeviceToken, "bad-token"), (.missingDeviceToken, "bad-token"), (.badBits, "server-fault"),
    (.badTimestamp, "server-fault"), (.badAuthorizationToken, "server-fault"), (.badPayload, "server-fault"),
    (.invalidAuthorizationToken, "server-fault"), (.expiredAuthorizationToken, "server-fault"),
    (.unverifiedAuthorizationToken, "server-fault"), (.forbidden, "server-fault"), (.methodNotAllowed, "server-fault"),
    (.tooManyRequests, "status"), (.serverError, "status"), (.serviceUnavailable, "status"), (.noDataFound, "status"),
  ])
  func eachRefusalHasItsError(reply: LabAppleReply, expected: String) async {
    #expect(await outcomes(for: token) { fixture.apple.replyNext(reply) } == [expected, expected, expected])
  }

  @Test(arguments: ["<html>Sign in to the network</html>", "{}", #"{"bit0":true}"#, #"{"bit0":1,"bit1":0}"#])
  func anyOtherBodyIsNeitherUnclaimedNorAPass(body: String) async {
    let found = await outcomes(for: token) { fixture.apple.replyNext(HTTPServer.Reply(body.utf8)) }
    #expect(found == ["invalid-reply", "invalid-reply", "invalid-reply"])
  }

  @Test func anEmptyBodyAnswersNoQuery() async {
    let found = await outcomes(for: token) { fixture.apple.replyNext(HTTPServer.Reply()) }
    #expect(found == ["invalid-reply", "passed", "passed"])
  }

  @Test mutating func aTransportErrorIsToldApart() async {
    fixture.transport = StubTransport { _, _, _ in throw LabError("timed out") }
    #expect(await outcomes(for: token) == ["transport", "transport", "transport"])
  }

  @Test func badTokensAreRefusedAndImpossibleOnesAreNotSent() async {
    fixture.apple.refuse(deviceToken: token)
    for token in [token, Data(), Data(count: Limits.attestationBytes + 1)] {
      #expect(await outcomes(for: token) == ["bad-token", "bad-token", "bad-token"])
    }
    #expect(fixture.urls.count == 3)
  }

  @Test func theURLFollowsTheEnvironmentUnlessItIsSet() async throws {
    try await fixture.deviceCheck().validate(token)
    var service = fixture.deviceCheck(in: .development)
    try await service.setBits(of: token, bit0: true, bit1: false)
    service.baseURL = "http://stand-in.test"
    _ = try await service.bits(of: token)
    #expect(
      fixture.urls == [
        "https://api.devicecheck.apple.com/v1/validate_device_token",
        "https://api.development.devicecheck.apple.com/v1/update_two_bits", "http://stand-in.test/v1/query_two_bits",
      ])
  }
}
