import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

struct UpdateAsConfigTests {
  let fixture: UpdateFixture
  var pki: PKIFixture { fixture.pki }

  init() throws {
    fixture = try UpdateFixture()
    try fixture.sign().expect(.pass)
  }

  private func check(_ options: String...) throws -> Run {
    try pki.check(["pins.jws", "--public-key", "key.pem.pub"] + pki.serving(pki.chain) + options)
  }

  private func monitor(_ options: String...) throws -> Run {
    try pki.run(["monitor", "pins.jws", "--state", "state", "--format", "json"] + pki.serving(pki.chain) + options)
  }

  @Test func itIsJudgedForTheLibrary() throws {
    let run = try check()
    run.expect(.pass)
    #expect(run.connects == [true])
    #expect(run.json["configs"].list.map { $0["platforms"].texts } == [["pinwatch"]])
  }

  @Test func itsSignatureIsCheckedOrSaidNotToBe() throws {
    try fixture.folder.write("other.pub", LabKey().publicPEM)

    try fixture.check("pins.jws").expect(.pass, "update.unverified warning")
    try fixture.check("pins.jws", "--public-key", "other.pub").expect(.fail, "update.signature error")
    try check("--public-key", "other.pub").expect(.pass)
    #expect(try fixture.check("Pins/pins.json", "--public-key", "other.pub").leftOut == ["other.pub"])
  }

  @Test func itWarnsBeforeItExpiresAndFailsAfterwards() throws {
    try check("--at", day(19)).expect(.pass)
    try check("--at", day(22)).expect(.pass, "update.expiring warning")
    try check("--expiry-days", "31").expect(.pass, "update.expiring warning")

    let run = try check("--at", day(31))
    run.expect(.fail, "update.expired error")
    #expect(run.connects == [true])
  }

  @Test(arguments: ["report", "off"])
  func wrongPinsUnderAKillSwitchFailThoughTheAppStillConnects(mode: String) throws {
    try fixture.writeWrongPins()
    let expiry = try fixture.sign("--mode", mode, "--force").json["lockoutAt"].text

    let today = try check()
    today.expect(.fail, "pin.mismatch error", "update.not-enforced warning")
    #expect(today.connects == [true] && today.json["lockouts"].list.isEmpty)
    #expect(try today.finding("pin.mismatch")["message"].text.contains("locked out at \(expiry)"))
    #expect(try check("--at", day(31)).connects == [false])
  }

  @Test func aKillSwitchEnforcesNoPins() throws {
    try fixture.sign("--mode", "off").expect(.pass)
    try check().expect(.pass, "update.not-enforced warning")
    try check("--require-pins").expect(.fail, "update.not-enforced error")
  }

  @Test func itIsReadBesideThePinSetOfItsFolder() throws {
    try pki.writePinSet(pki.soundPins, top: #""platforms": ["pinwatch"]"#)
    try fixture.folder.shell("mv pins.jws Pins/")

    let run = try fixture.check("--public-key", "key.pem.pub")
    run.expect(.pass)
    #expect(run.json["configs"].list.map { $0["config"].text } == ["Pins/pins.json", "Pins/pins.jws"])
  }

  @Test func theMonitorAlertsOnceBeforeItExpiresAndOnceAfter() throws {
    #expect(try monitor().errors.contains("the signature of pins.jws is not checked"))
    #expect(try monitor("--at", day(25)).events("rule") == ["update.expiring"])
    #expect(try monitor("--at", day(26)).events("rule") == [])
    #expect(try monitor("--at", day(31)).events("rule") == ["update.expired"])
  }

  @Test func theMonitorAlertsWhenTheFileIsReplacedOrDamaged() throws {
    try monitor("--public-key", "key.pem.pub").expect(.pass)
    try fixture.folder.write("other.pem", LabKey().privatePEM)
    try fixture.sign(key: "other.pem").expect(.pass)
    #expect(try monitor("--public-key", "key.pem.pub").events("rule") == ["update.signature"])

    try fixture.folder.write("pins.jws", bytes: Array(fixture.folder.bytes(of: "pins.jws").prefix(300)))
    #expect(try monitor("--public-key", "key.pem.pub").events("message").contains { $0.contains("update is damaged") })
  }
}
