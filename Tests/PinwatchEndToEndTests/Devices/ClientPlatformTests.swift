import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

/// Where the platform `pinwatch` differs from the others.
@Suite struct ClientPlatformTests {
  let pki: PKIFixture
  let onClient = #""platforms": ["pinwatch"]"#
  let onBoth = #""platforms": ["apple", "pinwatch"]"#

  init() throws { pki = try PKIFixture() }

  /// The pins name only the root that has cross-signed the server's own.
  func pinCrossSigner(_ keys: String = "", top: String) throws -> [LabCertificate] {
    try pki.writePinSet([caPin(pki.spareRoot), pinEntry(amazonRoot1)], keys, top: top)
    return try pki.chain + [pki.spareRoot.crossSign(pki.root)]
  }

  @Test func aCrossSignedRootPassesUnderNSPinnedDomainsAndFailsHere() throws {
    try pki.judge(pinCrossSigner(top: "")).expect(.pass, "pin.path-dependent warning")
    let run = try pki.judge(pinCrossSigner(top: onClient))
    run.expect(.fail, "pin.path-dependent error")
    #expect(run.connects == [false])
  }

  @Test func reportOnlyPinsWarnOfThatPath() throws {
    let run = try pki.judge(pinCrossSigner(#""enforce": false"#, top: onClient))
    run.expect(.pass, "pin.not-enforced warning", "pin.path-dependent warning")
    #expect(run.connects == [true])
  }

  /// The issuer that can be fetched gives the shorter path, and the only one that is pinned.
  @Test func anIssuerThatIsFetchedForApplesPinsDoesNotHelp() throws {
    let lower = try pki.issuer.authority("Lower")
    let site = try HTTPServer { [der = try pki.spareRoot.crossSign(lower).der] _ in .init(der) }
    let leaf = try lower.server(sampleHost) { $0.extensions["authorityInfoAccess"] = "caIssuers;URI:\(site.url)" }
    let server = try TLSServer([leaf, lower, pki.issuer])
    try pki.writePinSet([caPin(pki.spareRoot), pinEntry(amazonRoot1)], top: onBoth)
    let run = try pki.probe(server.port)
    run.expect(.fail, "pin.mismatch error", "pin.path-dependent warning", "update.pinned-by-system error")
    #expect(try run.finding("pin.mismatch")["platform"].text == "pinwatch")
  }

  @Test func pinsNeverExpire() throws {
    let pins = [caPin(pki.spareRoot), pinEntry(amazonRoot1)]
    try pki.writePinSet(pins, #""expires": "2020-01-01""#, top: #""platforms": ["android"]"#)
    #expect(try pki.judge(pki.chain).connects == [true])
    try pki.writePinSet(pins, #""expires": "2020-01-01""#, top: onClient)
    try pki.judge(pki.chain).expect(.fail, "pin.mismatch error")
  }

  @Test func anyOnePinIsEnough() throws {
    let pins = try pki.soundPins + [pinEntry(LabKey().pin, "leaf"), pinEntry(LabKey().pin, "leaf")]
    try pki.writePinSet(pins)
    #expect(try pki.judge(pki.chain).connects == [false])
    try pki.writePinSet(pins, top: onClient)
    try pki.judge(pki.chain).expect(.pass)
  }

  @Test(arguments: [("a.b.example.com", false), ("cdn.example.com", true), ("a.cdn.example.com", true)])
  func theNearestEntryAppliesAtAnyDepth(host: String, connects: Bool) throws {
    let parent = PinSetJSON.domain([caPin(pki.spareRoot), pinEntry(amazonRoot1)], #""includeSubdomains": true"#)
    let exclusion = #"{"pinned": false, "includeSubdomains": true}"#
    let text = PinSetJSON.file(["example.com": parent, "cdn.example.com": exclusion], top: onClient)
    #expect(try pki.judge(config: text, as: host).connects == [connects])
  }

  @Test func versionsBeforeTheLibrarysOldestAreJudgedOnlyIfTheyAreNamed() throws {
    try pki.writePinSet(pki.soundPins, top: onClient)
    #expect(try pki.judge(pki.chain).devices(where: true) == ["ios 17", "ios 18", "ios 26"])
    try pki.judge(pki.chain, as: sampleHost, "--devices", "ios:17-", "--require-pins").expect(.pass)

    let run = try pki.judge(pki.chain, as: sampleHost, "--devices", "ios:15-")
    run.expect(.pass, "pin.not-enforced warning")
    #expect(try run.finding("pin.not-enforced")["message"].text.contains("needs iOS 17"))
    try pki.judge(pki.chain, as: sampleHost, "--devices", "ios:15-", "--require-pins")
      .expect(.fail, "pin.not-enforced error")
  }

  /// Apple needs the CA pin as well, and the library is content with the leaf's.
  @Test(arguments: [("apple", "breaks"), ("pinwatch", "survives")])
  func aRehearsalMatchesAsTheLibraryDoes(platform: String, outcome: String) throws {
    try pki.writePinSet([leafPin(pki.leaf), caPin(pki.root)], top: #""platforms": ["\#(platform)"]"#)
    let run = try pki.run(["rehearse", "--format", "json"] + pki.serving(pki.chain))
    #expect(run.rehearsal("new-ca")?["outcome"].text == outcome, "\(run.testDescription)")
  }

  @Test func initPinsTheRootOnTheEvaluatedPath() throws {
    let chain = try pki.chain + [pki.spareRoot.crossSign(pki.root)]
    try pki.folder.write("backup.pem", LabCertificate.root("Backup").pem)
    let words = ["init", sampleHost, "--backup", "backup.pem", "--platform", "pinwatch"]
    let run = try pki.run(words + pki.serving(chain))
    #expect(run.status == 0 && run.output.hasSuffix("--to swift\n"), "\(run.testDescription)")
    let checked = try pki.judge(chain)
    #expect(checked.connects == [true] && checked.json["configs"].list.map { $0["platforms"].texts } == [["pinwatch"]])
  }

  @Test(arguments: [("apple", [true]), ("pinwatch", [false])])
  func theMonitorSeesAMoveBelowACrossSignedRoot(platform: String, connects: [Bool]) throws {
    let monitor = try MonitorFixture()
    let pins = [caPin(monitor.pki.root), pinEntry(amazonRoot1)]
    try monitor.pki.writePinSet(pins, monitor.hosts, top: #""platforms": ["\#(platform)"]"#)
    #expect(try monitor.kinds() == ["first-seen"])
    let spare = monitor.pki.spareRoot
    let issuer = try spare.authority("Next")
    monitor.server.rotate(to: try [issuer.server(sampleHost), issuer, monitor.pki.root.crossSign(spare)])
    let run = try monitor.run("--format", "json")
    #expect(run.connects == connects, "\(run.testDescription)")
  }
}
