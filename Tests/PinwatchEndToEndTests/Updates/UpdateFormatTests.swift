import PinwatchCore
import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct UpdateFormatTests {
  let fixture: UpdateFixture
  var folder: Workspace { fixture.folder }

  init() throws {
    fixture = try UpdateFixture()
    try fixture.sign().expect(.pass)
  }

  /// RFC 7638, worked out by OpenSSL's command.
  private func thumbprint(of file: String) throws -> String {
    try folder.shell(
      #"""
      url() { openssl base64 -A | tr '+/' '-_' | tr -d '='; }
      openssl pkey -pubin -in \#(file) -outform der -out point
      x=$(tail -c 64 point | head -c 32 | url) y=$(tail -c 32 point | url)
      printf '{"crv":"P-256","kty":"EC","x":"%s","y":"%s"}' "$x" "$y" | openssl dgst -sha256 -binary | url
      """#)
  }

  @Test func openSSLAcceptsTheSignature() throws {
    let parts = try fixture.parts()
    let raw = Array(try #require(Data(base64URL: parts[2])))
    try folder.write("signed", "\(parts[0]).\(parts[1])")
    try folder.write("asn1", "asn1=SEQUENCE:s\n[s]\nr=INTEGER:0x\(raw[..<32].hex)\ns=INTEGER:0x\(raw[32...].hex)\n")

    let verdict = try folder.shell(
      "openssl asn1parse -genconf asn1 -noout -out sig; openssl dgst -sha256 -verify key.pem.pub -signature sig signed")
    #expect(verdict == "Verified OK")
    #expect(try fixture.json(ofPart: 0)["kid"].text == thumbprint(of: "key.pem.pub"))
  }

  @Test func thePayloadHoldsWhatWasAskedForAndNoMore() throws {
    let domains: KeyValuePairs = [
      sampleHost: PinSetJSON.domain(fixture.pki.soundPins, #""includeSubdomains": true, "enforce": false"#),
      "open.\(sampleHost)": #"{"pinned": false}"#,
    ]
    let other = try LabKey()
    try folder.write("Pins/pins.json", PinSetJSON.file(domains))
    try folder.write("other.pub", other.publicPEM)
    try fixture.sign("--mode", "report", "--days", "180", "--revoke", "other.pub", "--sealing-key", "a=other.pub")
      .expect(.pass, "pin.hosts-unknown warning")

    let payload = try fixture.json(ofPart: 1)
    let pinned = payload["domains"]?[sampleHost]
    #expect(payload["mode"].text == "report" && payload["serial"]?.integer == 7)
    #expect(payload["exp"]?.integer == payload["iat"]?.integer.map { $0 + 180 * 86_400 })
    #expect(pinned?.members?.map(\.key) == ["includeSubdomains", "pins"] && pinned?["includeSubdomains"]?.bool == true)
    #expect(pinned?["pins"].list.map { $0["sha256"].text } == fixture.pki.soundValues)
    #expect(payload["domains"]?["open.\(sampleHost)"]?["pins"]?.items?.isEmpty == true)
    #expect(try payload["revokedKeys"].texts == [thumbprint(of: "other.pub")])
    let sealing = payload["sealingKeys"].list.map { [$0["kid"].text, $0["publicKey"].text] }
    #expect(sealing == [["a", other.publicDER.suffix(65).base64]])
  }

  @Test(arguments: [["--days", "181"], ["--revoke", "key.pem.pub"], ["--sealing-key", "key.pem.pub"]])
  func termsThatNoAppWouldHonourAreMisuse(options: [String]) throws {
    try fixture.pki.run(fixture.signing() + options + ["--offline"]).expectRefusal(.misuse)
  }

  @Test func verifyNamesEachRefusal() throws {
    try folder.write("other.pub", LabKey().publicPEM)

    try fixture.verify("--after-serial", "6", "--public-key", "other.pub").expect(.pass)
    try fixture.verify("--after-serial", "7").expect(.fail, "update.rollback error")
    try fixture.verify("--at", day(31)).expect(.fail, "update.expired error")
    try fixture.verify(app: "com.example.Shop").expect(.fail, "update.app error")
    try fixture.verify(key: "other.pub").expect(.fail, "update.signature error")
  }

  @Test func aChangedPayloadIsRefusedAndNotShown() throws {
    var parts = try fixture.parts()
    let payload = try #require(Data(base64URL: parts[1])).text
    parts[1] = Data(payload.replacing("enforce", with: "off").utf8).base64URL
    try folder.write("pins.jws", parts.joined(separator: "."))

    let run = try fixture.verify()
    run.expect(.fail, "update.signature error")
    #expect(run.json["update"]?.members == nil)
  }

  @Test(arguments: [
    ("head -c 300 pins.jws", "cut short"), ("iconv -t UTF-16 pins.jws", "UTF-16"),
    ("fold -w 64 pins.jws", "line break"),
    (#"printf '\357\273\277'; cat pins.jws"#, "byte order mark"), ("cat pins.jws; printf '%300000s'", "256 KiB"),
  ])
  func aFileThatAppsWouldRefuseIsExplained(command: String, words: String) throws {
    try folder.shell("(\(command)) >saved.jws")

    for run in [try fixture.verify(file: "saved.jws"), try fixture.pki.check(["saved.jws", "--offline"])] {
      run.expect(.fail, "update.malformed error")
      #expect(try run.finding("update.malformed")["message"].text.contains(words))
    }
  }

  @Test func anEmptyFileIsCalledThat() throws {
    try folder.write("pins.jws", "")
    #expect(try fixture.verify().finding("update.malformed")["message"].text.hasSuffix("the file is empty"))
  }

  @Test func aLineEndingAfterItDoesNoHarm() throws {
    try folder.shell(#"printf '\r\n' >>pins.jws"#)
    try fixture.verify().expect(.pass)
  }
}
