import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

struct UpdateKeyTests {
  let fixture: UpdateFixture
  var folder: Workspace { fixture.folder }

  init() throws { fixture = try UpdateFixture() }

  @Test func aNewKeyIsOneThatOpenSSLReadsAndOnlyItsOwnerCan() throws {
    let run = try fixture.pki.run(["update", "keygen", "--out", "new.pem"])
    let secret = try folder.bytes(of: "new.pem").text

    #expect(secret.hasPrefix("-----BEGIN PRIVATE KEY-----\n"))
    #expect(try folder.shell("openssl pkey -in new.pem -pubout") == folder.bytes(of: "new.pem.pub").text.trimmed)
    #expect(try folder.shell("ls -l new.pem").hasPrefix("-rw-------"))
    #expect(secret.split(separator: "\n").allSatisfy { !(run.output + run.errors).contains($0) })
  }

  @Test(arguments: ["echo old >new.pem", "echo old >new.pem.pub", "ln -s elsewhere new.pem"])
  func nothingIsOverwritten(setUp: String) throws {
    let listing = "ls -l new.* && ! ls elsewhere"
    let before = try folder.shell("\(setUp); \(listing)")

    try fixture.pki.run(["update", "keygen", "--out", "new.pem"]).expectRefusal(
      .misuse, saying: "never overwritten")
    #expect(try folder.shell(listing) == before)
  }

  @Test(arguments: [
    "openssl ecparam -name prime256v1 -genkey", "openssl ec -in key.pem", "openssl ec -in key.pem -outform der",
    "openssl pkcs8 -topk8 -nocrypt -in key.pem -outform der", "openssl pkey -in key.pem -aes256 -passout pass:sesame",
    "openssl ec -in key.pem -aes128 -passout pass:sesame", "sed 's/$/\\r/' key.pem", "iconv -t UTF-16 key.pem",
  ])
  func aKeyInAnyUsualFormSigns(command: String) throws {
    try folder.shell("\(command) >other")
    let source = command.contains("genkey") ? "other" : "key.pem"
    try folder.shell("openssl pkey -in \(source) -pubout -out other.pub")

    try fixture.sign(key: "other", environment: ["PINWATCH_PASSWORD": "sesame"]).expect(.pass)
    try fixture.verify(key: "other.pub").expect(.pass)
  }

  @Test(arguments: [
    ("cat key.pem.pub", "no private key"), ("openssl ecparam -name secp384r1 -genkey", "only P-256"),
    ("cat key.pem; openssl ecparam -name prime256v1 -genkey", "2 private keys"), ("head -n 3 key.pem", "no END line"),
    ("openssl pkey -in key.pem -aes256 -passout pass:sesame", "needs a password"),
    ("openssl ec -in key.pem -conv_form compressed", "compressed"),
  ])
  func aKeyThatWillNotDoIsExplained(command: String, words: String) throws {
    try folder.shell("(\(command)) >other")
    try fixture.sign(key: "other").expectRefusal(.badInput, saying: "other", words)
    #expect(!folder.has("pins.jws"))
  }

  @Test func aKeyInPlaceOfItsFileIsNotRepeated() throws {
    let rows = try folder.bytes(of: "key.pem").text.split(separator: "\n").dropFirst().dropLast()
    let run = try fixture.sign(key: rows.joined())

    run.expectRefusal(.misuse, saying: "may be the key itself")
    #expect(rows.allSatisfy { !run.errors.contains($0) })
  }

  @Test(arguments: ["key.pem", "spare.pem", "Pins/pins.json"])
  func anUpdateTakesThePlaceOfNoKeyAndNoInput(path: String) throws {
    try folder.write("spare.pem", LabKey().privatePEM)
    let before = try folder.bytes(of: path)

    try fixture.pki.run(fixture.signing(to: path) + ["--offline", "--force"]).expectRefusal(
      .misuse, saying: "overwritten")
    #expect(try folder.bytes(of: path) == before)
  }
}
