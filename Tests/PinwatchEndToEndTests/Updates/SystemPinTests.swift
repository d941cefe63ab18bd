import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

/// Hosts that both the library and `NSPinnedDomains` pin.
struct SystemPinTests {
  let fixture: UpdateFixture
  var pki: PKIFixture { fixture.pki }

  init() throws {
    fixture = try UpdateFixture()
    try fixture.sign().expect(.pass)
  }

  private func writePinSet(_ file: String, platforms: String, release: String = "") throws {
    let top = #""platforms": [\#(platforms)], "release": {\#(release)}"#
    try fixture.folder.write(file, PinSetJSON.file([sampleHost: PinSetJSON.domain(pki.soundPins)], top: top))
  }

  private func writePlist(domain: String = sampleHost, subdomains: Bool = false, app: String, version: String = "4.0")
    throws
  {
    let entry = Plist.domain(
      domain, Plist.identities(pki.soundValues), Plist.key("NSIncludesSubdomains", "<\(subdomains)/>"))
    let plist = Plist.file(
      Plist.key("CFBundleIdentifier", Plist.string(app)),
      Plist.key("CFBundleShortVersionString", Plist.string(version)),
      Plist.ats(Plist.pinnedDomains(entry)))
    try fixture.folder.write("Info.plist", plist)
  }

  /// The severity of each conflict.
  private func conflicts(_ words: String...) throws -> [String] {
    let run = try pki.check(words + ["--offline"])
    try #require(run.status <= 1, "\(run.testDescription)")
    return run.findings.filter { $0["rule"].text == "update.pinned-by-system" }.map { $0["severity"].text }
  }

  @Test func theHostFailsThoughItConnects() throws {
    try writePlist(app: UpdateFixture.app)
    let run = try fixture.check("pins.jws", "Info.plist", "--public-key", "key.pem.pub")

    run.expect(.fail, "update.pinned-by-system error")
    #expect(run.connects == [true, true])
    #expect(try run.finding("update.pinned-by-system")["host"].text == sampleHost)
  }

  /// On Apple's platforms subdomains end after one label.
  @Test(arguments: [("example.test", true, ["error"]), ("example.test", false, []), ("test", true, [])])
  func aParentCountsAsFarAsItReaches(parent: String, subdomains: Bool, expected: [String]) throws {
    try writePlist(domain: parent, subdomains: subdomains, app: UpdateFixture.app)
    #expect(try conflicts("pins.jws", "Info.plist") == expected)
  }

  @Test func aHostBelowAnUpdatableParentCounts() throws {
    try pki.writePinSet(pki.soundPins, #""includeSubdomains": true"#, top: #""platforms": ["pinwatch"]"#)
    try writePlist(domain: "a.b.\(sampleHost)", app: UpdateFixture.app)
    #expect(try conflicts("Pins/pins.json", "Info.plist") == ["error"])
  }

  @Test(arguments: [("com.example.other", []), ("$(PRODUCT_BUNDLE_IDENTIFIER)", ["error"])])
  func anotherAppIsNotCompared(app: String, expected: [String]) throws {
    try writePlist(app: app)
    #expect(try conflicts("pins.jws", "Info.plist") == expected)
  }

  @Test(arguments: [(#""apple", "pinwatch""#, ["error"]), (#""android", "pinwatch""#, [])])
  func onePinSetCannotBeForBoth(platforms: String, expected: [String]) throws {
    try writePinSet("both.json", platforms: platforms)
    #expect(try conflicts("both.json") == expected)
  }

  @Test(arguments: [
    (#""shipped": true"#, []), (#""name": "3.2""#, []), (#""name": "4.0""#, ["error", "error"]),
    ("", ["error", "error"]),
  ])
  func anotherReleaseIsNotCompared(release: String, expected: [String]) throws {
    try writePinSet("old.json", platforms: #""apple""#, release: release)
    try writePinSet("new.json", platforms: #""pinwatch""#, release: #""name": "4.0""#)
    #expect(try conflicts("old.json", "new.json", "pins.jws") == expected)
  }

  @Test(arguments: [("3.2", ["warning"]), ("4.0", ["error"]), ("4.0.1", ["error"])])
  func anInfoPlistIsPlacedByItsVersion(version: String, expected: [String]) throws {
    try writePinSet("new.json", platforms: #""pinwatch""#, release: #""name": "4.0""#)
    try writePlist(app: UpdateFixture.app, version: version)
    #expect(try conflicts("Info.plist", "new.json") == expected)
    #expect(try conflicts("Info.plist", "--against", "new.json") == ["error"])
  }

  @Test func anInfoPlistOfAShippedReleaseIsNotCompared() throws {
    try writePinSet("old.json", platforms: #""apple""#, release: #""name": "3.2", "shipped": true"#)
    try writePlist(app: UpdateFixture.app, version: "3.2")
    #expect(try conflicts("Info.plist", "old.json", "pins.jws") == [])
  }
}
