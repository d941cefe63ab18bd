import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

struct PrivacyTests {
  private static let defaults = "_OBJC_CLASS_$_NSUserDefaults"
  private static let tracking = Plist.key("NSPrivacyTracking", "<true/>")
  private static let declaration = Plist.file(AppFixture.declaring(["UserDefaults": "CA92.1"]))
  let app: AppFixture

  init() throws { app = try AppFixture() }

  private func undeclared() throws -> [String] {
    let findings = try app.audit().findings.filter { $0["rule"].text == "privacy.undeclared-api" }
    return findings.flatMap { $0["observed"].texts }.map { String($0.dropFirst("NSPrivacyAccessedAPICategory".count)) }
  }

  @Test(.enabled(if: Files.exists("/usr/bin/ld64.lld-19"), "lld 19 is not installed"))
  func whatARealLinkerAndArchiverWriteIsRead() throws {
    try app.folder.write(
      "main.c",
      """
      extern char a __asm("_statfs"), b __asm("\(Self.defaults)");
      void *imports[] = {&a, &b};
      __attribute__((used, section("__TEXT,__objc_methname,cstring_literals"))) const char selector[] = "systemUptime";
      int main(void) { return 0; }
      """)
    try app.folder.shell("clang -target arm64-apple-ios15.0 -c main.c")
    let link =
      "ld64.lld-19 -arch arm64 -platform_version ios 15.0 18.0 -undefined dynamic_lookup -fixup_chains main.o -o"
    for command in ["\(link) Shop", "rm -f Shop; llvm-ar --format=darwin rcs Shop main.o"] {
      try app.folder.shell("\(command); cp Shop \(AppFixture.app)")
      #expect(try undeclared() == ["SystemBootTime", "DiskSpace", "UserDefaults"], "\(command)")
    }
  }

  @Test func theClientLibrarysManifestIsSound() throws {
    let manifest = try Files.read("\(repository)/Sources/PinwatchClient/PrivacyInfo.xcprivacy", limit: .max)
    let place = "pinwatch_PinwatchClient.bundle/PrivacyInfo.xcprivacy"
    try app.write(place, bytes: manifest)
    try app.audit().expectAudit(.pass)
    try app.write(place, String(decoding: manifest, as: UTF8.self).replacing("<false/>", with: "<array/>"))
    #expect(try app.audit().rules.contains { $0.hasPrefix("privacy.") })
  }

  @Test func theEntryThatAFindingGivesMendsIt() throws {
    try app.addBundle("") { $0.imports = [Self.defaults] }
    let finding = try app.audit().finding("privacy.undeclared-api")
    #expect(finding["message"].text.contains(Self.defaults))
    let entry = try #require(finding["hint"].text.firstMatch(of: /<dict>.*<\/dict>/)?.output)
    try app.write(
      "PrivacyInfo.xcprivacy", Plist.file(Plist.key("NSPrivacyAccessedAPITypes", Plist.array([String(entry)]))))
    try app.audit().expectAudit(.pass)
  }

  @Test(arguments: [
    ("Frameworks/Kit.framework", true), ("Frameworks/Kit.framework/Kit_Privacy.bundle", true), ("Kit_Kit.bundle", true),
    ("", false), ("Toolkit_Toolkit.bundle", false), ("Frameworks/Kit.framework/Docs", false),
  ])
  func aFrameworkIsCoveredOnlyByItsOwnManifests(place: String, covers: Bool) throws {
    try app.addBundle("Frameworks/Kit.framework") { $0.imports = [Self.defaults] }
    try app.write("\(place)/PrivacyInfo.xcprivacy", Self.declaration)
    #expect(try undeclared() == (covers ? [] : ["UserDefaults"]))
  }

  @Test func anAppIsCoveredByItsPackagesAndNotByItsExtensions() throws {
    try app.addBundle("") { $0.imports = [Self.defaults] }
    try app.write("Frameworks/libswiftCore.dylib", bytes: LabBinary { $0.imports = ["_stat"] }.bytes)
    try app.addBundle("PlugIns/Share.appex")
    try app.write("PlugIns/Share.appex/PrivacyInfo.xcprivacy", Self.declaration)
    #expect(try undeclared() == ["UserDefaults"])
    try app.write("Store_Store.bundle/PrivacyInfo.xcprivacy", Self.declaration)
    #expect(try undeclared() == [])
  }

  @Test func aFunctionInTwoCategoriesNeedsOnlyOne() throws {
    try app.addBundle("") { $0.imports = ["_getattrlist"] }
    #expect(try undeclared() == ["FileTimestamp"])
    try app.write("PrivacyInfo.xcprivacy", Plist.file(AppFixture.declaring(["DiskSpace": "E174.1"])))
    #expect(try undeclared() == [])
  }

  @Test func aListedSDKNeedsAManifest() throws {
    try app.addBundle("Frameworks/Alamofire.framework")
    try app.addBundle("Frameworks/Unlisted.framework")
    try app.audit().expectAudit(.pass, "privacy.missing-manifest warning")
    try app.write("Frameworks/Alamofire.framework/Alamofire.bundle/PrivacyInfo.xcprivacy", Plist.file())
    try app.audit().expectAudit(.pass)
  }

  @Test(arguments: [
    ("", true),
    (Plist.key("NSPrivacyAccessedAPITypes", "<array/>") + Plist.key("NSPrivacyTrackingDomains", "<array/>"), true),
    (tracking + AppFixture.list("NSPrivacyTrackingDomains", "ads.example.com"), true),
    (AppFixture.declaring(["FileTimestamp": "0A2A.1"]), true),
    (tracking, false), (AppFixture.list("NSPrivacyTrackingDomains", "ads.example.com"), false),
    (tracking + AppFixture.list("NSPrivacyTrackingDomains", "ads.example.com/"), false),
    (Plist.key("NSPrivacyTracking", Plist.string("false")), false), (Plist.key("NSPrivacyTraking", "<false/>"), false),
    (AppFixture.declaring(["UserDefaults": "C617.1"]), false), (AppFixture.declaring(["Clipboard": "CA92.1"]), false),
    (Plist.key("NSPrivacyAccessedAPITypes", Plist.array([Plist.dict()])), false), ("<key>", false),
  ])
  func aManifestIsJudgedAsAppStoreConnectDoes(entries: String, isValid: Bool) throws {
    try app.write("Some.bundle/PrivacyInfo.xcprivacy", Plist.file(entries))
    let run = try app.audit()
    if isValid { run.expectAudit(.pass) } else { run.expectAudit(.fail, "privacy.invalid-manifest error") }
  }
}
