import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct SigningGateTests {
  let fixture: UpdateFixture
  var pki: PKIFixture { fixture.pki }
  var isWritten: Bool { fixture.folder.has("pins.jws") }

  init() throws { fixture = try UpdateFixture() }

  @Test func aLiveHostThatPassesIsSigned() throws {
    let server = try TLSServer(pki.chain)
    let run = try pki.run(fixture.signing() + live(server.port) + ["--quick", "--format", "json"])

    run.expect(.pass)
    #expect(run.json["written"].text == "pins.jws" && run.json["forced"]?.bool == false)
    try fixture.verify().expect(.pass)
  }

  @Test(arguments: ["enforce", "report", "off"])
  func wrongPinsAreSignedInNoMode(mode: String) throws {
    try fixture.writeWrongPins()
    try fixture.sign("--mode", mode).expect(.fail, "pin.mismatch error")
    #expect(!isWritten)
  }

  @Test(arguments: [
    (#""enforce": false"#, ""), (#""expires": "2020-01-01""#, #""platforms": ["android"]"#),
    ("", #""waivers": [{"rule": "pin.mismatch"}]"#),
    ("", #""release": {"shipped": true, "supportedUntil": "2020-01-01"}"#),
  ])
  func nothingInThePinSetOpensTheGate(domainKeys: String, top: String) throws {
    try fixture.writeWrongPins(domainKeys, top: top)
    try fixture.sign().expect(.fail, "pin.mismatch error")
    #expect(!isWritten)
  }

  @Test(arguments: ["pin.mismatch", "pin", "pin,update"])
  func noSkippedRuleOpensTheGate(skipped: String) throws {
    try fixture.writeWrongPins()
    try fixture.sign("--skip", skipped).expect(.fail, "update.lockout error")
    #expect(!isWritten)
  }

  /// Apple's own pinning would leave this host unpinned, and so pass it.
  @Test func aDeepSubdomainIsJudgedAsTheLibraryJudgesIt() throws {
    let host = "a.b.\(sampleHost)"
    try fixture.writeWrongPins(#""includeSubdomains": true, "hosts": ["\#(host)"]"#)
    let chain = try pki.serving([pki.issuer.server(host), pki.issuer], as: host)

    try pki.run(fixture.signing() + chain + ["--format", "json"]).expect(.fail, "pin.mismatch error")
  }

  @Test(arguments: [["--offline"], ["--skip", "net"], ["--offline", "--skip", "update"]])
  func aHostThatWasNotCheckedIsNoPass(options: [String]) throws {
    try pki.run(fixture.signing() + options + ["--format", "json"]).expect(.unknown, "update.unchecked unknown")
    #expect(!isWritten)
  }

  @Test func namingOneHostDoesNotExcuseTheOthers() throws {
    let sound = PinSetJSON.domain(pki.soundPins)
    try fixture.folder.write("Pins/pins.json", PinSetJSON.file([sampleHost: sound, "pay.example.test": sound]))
    let run = try fixture.sign(sampleHost)

    run.expect(.unknown, "update.unchecked unknown")
    #expect(try run.finding("update.unchecked")["host"].text == "pay.example.test")
    #expect(!isWritten)
  }

  @Test func aRefusalLeavesTheLastUpdateAsItWas() throws {
    try fixture.sign().expect(.pass)
    let before = try fixture.parts()
    try fixture.writeWrongPins()

    try fixture.sign().expect(.fail, "pin.mismatch error")
    #expect(try fixture.parts() == before)
  }

  @Test(arguments: [("enforce", 0.0), ("off", 10)])
  func forceSignsAndNamesTheDateOfTheLockout(mode: String, days: Double) throws {
    try fixture.writeWrongPins()
    let start = day(0)
    let date = try #require(Date(isoDay: start)) + days * .day
    let run = try fixture.sign("--mode", mode, "--days", "10", "--at", start, "--force")

    #expect(run.status == 0 && run.json["status"].text == "fail" && run.json["forced"]?.bool == true)
    #expect(run.json["lockoutAt"].text == date.isoTime)
    #expect(run.errors.contains("will be locked out of \(sampleHost) from \(date.isoDay)"))
    try fixture.verify().expect(.pass)
  }

  @Test(arguments: [
    (sampleHost, [String]()), (sampleHost, [letsEncryptX1, "oops"]), ("*.example.test", [letsEncryptX1, amazonRoot1]),
  ])
  func whatAnUpdateCannotHoldIsNotSignedEvenByForce(domain: String, pins: [String]) throws {
    try pki.writePinSet(pins.map { pinEntry($0) }, domain: domain)
    try fixture.sign("--force", "--skip", "pin,update").expect(.fail, "update.malformed error")
    #expect(!isWritten)
  }

  @Test func aKeyThatTheAppLacksSignsNothing() throws {
    try fixture.folder.write("other.pub", LabKey().publicPEM)
    try fixture.sign("--public-key", "other.pub").expect(.fail, "update.signature error")
    #expect(!isWritten)
  }

  @Test func aSerialThatIsNotHigherIsPointedOut() throws {
    #expect(try fixture.sign().json["notes"].texts.allSatisfy { !$0.contains("had serial") })
    #expect(try fixture.sign().json["notes"].texts.contains { $0.contains("had serial 7") })
  }

  @Test func anotherKeysSerialCountsUnlessThatKeyIsRevoked() throws {
    try #require(pki.run(["update", "keygen", "--out", "offline.pem"]).status == 0)
    try fixture.sign()
    #expect(try changes(fixture.sign(key: "offline.pem")).count { $0.contains("had serial 7") } == 1)
    try fixture.sign()
    #expect(try changes(fixture.sign("--revoke", "key.pem.pub", key: "offline.pem")) == [])
    #expect(try changes(fixture.sign()).count { $0.contains("revoked this signing key") } == 1)
  }

  @Test func whatTheLastUpdateHadAndThisOneLacksIsPointedOut() throws {
    let sound = PinSetJSON.domain(pki.soundPins)
    try fixture.folder.write("other.pub", LabKey().publicPEM)
    try fixture.folder.write("Pins/pins.json", PinSetJSON.file([sampleHost: sound, "pay.example.test": sound]))
    try fixture.sign("--force", "--revoke", "other.pub", "--sealing-key", "a=other.pub")
    try pki.writePinSet(pki.soundPins)
    let run = try pki.run(fixture.signing(serial: 8) + pki.serving(pki.chain) + ["--format", "json"])

    #expect(
      changes(run) == [
        "revoked a key that this one does not, so new installs will trust it; give --revoke again",
        "pinned pay.example.test, which this one leaves unpinned",
        "had a sealing key, so apps will go back to the built-in one; give --sealing-key again",
      ])
  }

  @Test(arguments: [("ABCDE12345.com.example.shop", true), ("technology.example.shop", false)])
  func anAppIDInPlaceOfTheBundleIDIsPointedOut(app: String, isPointedOut: Bool) throws {
    let words = fixture.signing().map { $0 == UpdateFixture.app ? app : $0 }
    let run = try pki.run(words + pki.serving(pki.chain) + ["--format", "json"])
    #expect(run.json["notes"].texts.contains { $0.contains("team id") } == isPointedOut)
  }

  private func changes(_ run: Run) -> [String] {
    let start = "the update that was in pins.jws "
    return run.json["notes"].texts.filter { $0.hasPrefix(start) }.map { String($0.dropFirst(start.count)) }
  }
}
