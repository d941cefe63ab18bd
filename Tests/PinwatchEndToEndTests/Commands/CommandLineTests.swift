import PinwatchFormats
import PinwatchLab
import PinwatchRules
import PinwatchSupport
import Testing

@Suite struct CommandLineTests {
  let pki: PKIFixture
  init() throws { pki = try PKIFixture() }

  @Test(arguments: [
    ("chekc", "did you mean 'check'?"), ("check --ofline", "did you mean '--offline'?"), ("--verison", "'--version'"),
    ("check --format jsno", "did you mean 'json'?"), ("check --timeout", "needs a value"),
    ("check --quick=1", "no value"),
    ("check --offline --timeout nan", "seconds"), ("check --offline --jobs 0", "from 1"),
    ("check --at 2027-02-30", "a date"),
    ("check --at 2027-01-01 --at 2028-01-01", "twice"), ("check --skip pin.mismatsh", "'pin.mismatch'"),
    ("check --resolve a.test:443", "HOST:PORT:ADDRESS"), ("check --chain next.pem", "HOST=FILE"),
    ("pins", "name a host"),
    ("pins a..test", "empty label"), ("pins a.test:99999", "65535"), ("pins *.a.test", "wildcard"),
    ("pins 1.2.3", "IPv4"),
    ("pins http://a.test", "https://a.test"), ("pins a.test --offline", "offline"), ("init", "name a host"),
    ("init roots.pem", "--chain"), ("export roots.pem", "--to plist"), ("rules no-backup", "'pin.no-backup'"),
  ])
  func misuseGetsOneMessage(line: String, words: String) throws {
    try pki.run(line.split(separator: " ").map(String.init)).expectRefusal(.misuse, saying: words)
  }

  @Test(arguments: [
    ("pins root.pem", "did you mean 'roots.pem'?"), ("pins keys/a", "no such file"), ("check", "no Pins/ folder"),
    ("check Info.plist", "no such file"), ("check Shop.app", "https://Shop.app"), ("check roots.pem", "not a config"),
    ("check empty", "no pin-set"), ("check empty/notes", "is empty"), ("check package.json", "not a pin-set"),
    ("check --hosts-file empty/notes", "names no host"), ("check --hosts-file package.json", "package.json:1"),
    ("check a.test --roots empty", "no certificate"), ("check a.test --private-root none.pem", "none.pem"),
  ])
  func aBadInputFileGetsOneMessage(line: String, words: String) throws {
    try pki.folder.write("empty/notes", "")
    try pki.folder.write("package.json", #"{"name": "shop"}"#)
    try pki.run(line.split(separator: " ").map(String.init) + ["--offline"]).expectRefusal(.badInput, saying: words)
  }

  @Test func anExistingFileWinsUnlessThereIsAPortOrAScheme() throws {
    try pki.folder.write("leaf.test", pki.leaf.pem)
    #expect(try pki.run(["pins", "leaf.test", "--offline"]).output.contains(pki.leaf.pin))
    for word in ["leaf.test:443", "https://leaf.test"] {
      try pki.run(["pins", word, "--offline"]).expectRefusal(.misuse, saying: "is a host")
    }
  }

  @Test(arguments: [
    "pins", "init", "check", "export", "rehearse", "monitor", "history", "ats", "completion", "ct show", "ct prove",
    "ct search", "ct logs", "attest attestation", "attest assertion", "attest receipt",
    "rules", "roots", "scan", "manual", "audit", "update keygen", "update sign", "update verify", "explain",
  ])
  func everyCommandHasHelpWithExamplesAndIsInTheManual(command: String) throws {
    let help = try pki.run(command.split(separator: " ").map(String.init) + ["--help"])
    #expect(help.status == 0)
    #expect(help.output.contains("EXAMPLES:\n"))
    #expect(help.output.contains("  pinwatch \(command)"))
    #expect(try pki.run(["--help"]).output.contains("\n  \(command) "))
    let manual = try Files.read("\(repository)/docs/commands.md", limit: .max).text
    let options = help.output.split { !($0.isLetter || $0 == "-") }.filter { $0.hasPrefix("--") }
    #expect(options.filter { !manual.contains($0) } == [])
  }

  @Test func theRulesPageIsWhatTheCatalogueGives() throws {
    let page = try Files.read("\(repository)/docs/rules.md", limit: .max).text
    #expect(try pki.run(["rules", "--format", "markdown"]).output == page, "run: make docs")
    #expect(try pki.run(["rules"]).output.split(separator: "\n").count == Catalogue.rules.count)
    #expect(try pki.run(["rules", "pin.no-backup"]).output.contains("none of the host's paths"))
  }

  @Test func rootsListsPinsByOperator() throws {
    #expect(try pki.run(["roots"]).output.contains("\(letsEncryptX1)  ISRG Root X1"))
    let starfield = try pki.run(["roots", "starfield", "services", "--format", "json"]).json["roots"].list
    #expect(starfield.map { $0["operator"].text } == ["Amazon"])
  }

  @Test func theExamplePassesOffline() throws {
    try pki.check(["\(repository)/Pins", "--offline"]).expect(.pass)
  }

  @Test func outputThatCannotBeWrittenIsStatus74() throws {
    Run(try pki.folder.run(["sh", "-c", #""$0" rules 1</dev/null"#, binary]))
      .expectRefusal(.cannotWrite, saying: "standard output")
  }
}
