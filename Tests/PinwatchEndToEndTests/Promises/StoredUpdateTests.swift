import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

/// Apps in the field read an update for good, so the first version of the format can never change.
@Suite struct StoredUpdateTests {
  let update = "\(StoredRelease.parentFolder)/pin-update-1.jws"
  let key = "\(StoredRelease.parentFolder)/pin-update-1.pub"
  let other = "\(StoredRelease.parentFolder)/pin-update-1-other.pub"

  @Test func anUpdateOfVersion1OpensWhole() throws {
    let options = ["--public-key", key, "--app", "com.example.shop", "--at", "2026-06-15", "--format", "json"]
    let run = try Workspace().pinwatch(["update", "verify", update] + options)

    run.expect(.pass)
    let expected = try Files.read("\(StoredRelease.parentFolder)/pin-update-1.json", limit: .max)
    for member in try #require(JSONReader.read(expected, file: "pin-update-1.json").members) {
      #expect(run.json["update"]?[member.key]?.json == member.node.json, "\(member.key)")
    }
  }

  @Test func theSameTermsStillGiveTheSamePayload() throws {
    let fixture = try UpdateFixture()
    let domains: KeyValuePairs = [
      "example.com": PinSetJSON.domain(
        [pinEntry(letsEncryptX1), pinEntry(amazonRoot1, "any"), pinEntry(letsEncryptX2, "leaf")],
        #""includeSubdomains": true"#),
      "open.example.com": #"{"pinned": false}"#,
    ]
    try fixture.folder.write("Pins/pins.json", PinSetJSON.file(domains))
    let terms = ["--mode", "report", "--at", "2026-06-01", "--revoke", other, "--sealing-key", "2026a=\(other)"]
    try fixture.pki.run(fixture.signing() + terms + ["--offline", "--force"])

    let stored = try Files.read(update, limit: .max).text.split(separator: ".").map(String.init)
    #expect(try fixture.parts()[1] == stored[1])
  }
}
