import PinwatchConfig
import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchSupport
import Testing

@Suite struct SwiftPolicyTests {
  private static let pin: String = "C5+lpZ7tcVwmwQIMcRtPbsQtWLABXhQzejna0wHFr8M="
  private static let sound: String = #".pinned("a.example", pins: [.ca("PIN")])"#
  private static let policy: String = "PinningPolicy(domains: [\(sound)])"

  private func source(_ code: String) -> [UInt8] {
    Array("import PinwatchClient\n\(code.replacing("PIN", with: Self.pin))\n".utf8)
  }

  private func read(_ code: String) -> Discovery {
    CodeReader.read(source(code), language: .swift, at: Location(file: "Pins.swift"))
  }

  private func config(withDomains domains: String) throws -> AppConfig {
    try #require(read("let policy = PinningPolicy(domains: [\n\(domains)\n])").configs.first)
  }

  private func isUnknown(_ name: String, in config: AppConfig) throws -> Bool {
    config.hasUnresolvedValues(for: try Host(name), on: .pinwatch)
  }

  @Test func everyArgumentIsRead() throws {
    let config = try config(
      withDomains: """
        .pinned("A.Example.", includeSubdomains: true, pins: [.ca("PIN"), PinningPolicy.Key.leaf(#"PIN"#)]),
        PinningPolicy.Domain.pinned("b.example", includeSubdomains: false, pins: [.any("PIN"),], reportOnly: true),
        .unpinned("c.a.example"),
        """)
    #expect(config.platforms == [.pinwatch] && config.mechanism == .pinwatch && config.problems.isEmpty)
    #expect(config.domains.map(\.name) == ["a.example", "b.example", "c.a.example"])
    #expect(config.domains.map(\.location.line) == [3, 4, 5])
    #expect(config.domains.map(\.includeSubdomains) == [true, false, false])
    #expect(config.domains.map(\.isEnforced) == [true, false, true])
    #expect(config.domains.map(\.isPinned) == [true, true, false])
    #expect(config.domains.map { $0.pins.map(\.kind) } == [[.ca, .leaf], [.any], []])
  }

  @Test(arguments: [
    "let p = PinwatchClient.PinningPolicy(LIST)", "let p = PinningPolicy.init(LIST)",
    "let p: PinningPolicy = .init(LIST)", "extension PinningPolicy { static let p = Self(LIST) }",
    "let p = try Pinning(policy: .init(LIST))",
    "#if DEBUG\nlet p = PinningPolicy(domains: [])\n#else\nlet p = PinningPolicy(LIST)\n#endif",
  ])
  func theTypeCanBeSpelledInAnyWay(code: String) {
    let found = read(code.replacing("LIST", with: "domains: [\(Self.sound)]"))
    #expect(found.configs.map { $0.domains.map(\.name) } == [["a.example"]])
    #expect(found.signs.isEmpty && found.configs.flatMap(\.problems).isEmpty)
    let hidden = read(code.replacing("LIST", with: "domains: load()"))
    #expect(hidden.configs.map(\.hasUnresolvedSettings) == [true])
  }

  @Test(arguments: [
    "pins: keys", #"pins: [.ca("PIN"), spare]"#, #"pins: [.ca("PIN")] + more"#, "pins: [.ca(root)]",
    #"pins: [.ca("\(root)")]"#, #"pins: [.ca("PIN" + tail)]"#, #"pins: [.ca("\u{43}")]"#, #"pins: [Other.ca("PIN")]"#,
    #"pins: [ca("PIN")]"#, #"pins: [flag ? .ca("PIN") : .leaf("PIN")]"#, #"pins: [.ca("PIN")].reversed()"#,
    #"pins: [.ca("PIN")], reportOnly: isBeta"#, #"pins: [.ca("PIN")], reportOnly: true && isBeta"#,
    "pins: [\n#if BETA\n.ca(\"PIN\"),\n#endif\n]",
  ])
  func pinsThatAreNoLiteralsLeaveTheirHostUnknown(arguments: String) throws {
    let config = try config(withDomains: #"\#(Self.sound), .pinned("b.example", \#(arguments))"#)
    #expect(try isUnknown("b.example", in: config) && !isUnknown("a.example", in: config))
    #expect(Set(config.problems.map(\.kind)) == [.unresolved])
  }

  @Test(arguments: [
    "other", #".pinned(host, pins: [.ca("PIN")])"#, #".unpinned("\(stage).example")"#,
    #".unpinned("example", includeSubdomains: flag)"#, #".custom("c.example")"#, #".pinned("c.example")"#,
    #".unpinned("c.example").changed()"#, #".unpinned("c.example", pins: [])"#,
    "\n#if BETA\n.unpinned(\"c.example\"),\n#endif",
  ])
  func anEntryThatIsNoLiteralLeavesEveryHostUnknown(entry: String) throws {
    let config = try config(withDomains: #"\#(Self.sound), .pinned("b.example", pins: keys), \#(entry)"#)
    #expect(try isUnknown("a.example", in: config) && isUnknown("c.example", in: config))
  }

  @Test(arguments: [
    "#if STAGING\nlet p = \(policy)\n#endif", "if isBeta {\n p = \(policy)\n}", "let p = \(policy).relaxed()",
    "switch stage {\ncase .live: \(policy)\n}", "let p = PinningPolicy(domains: [\(sound)] + more)",
    "let p = PinningPolicy(domains: [\(sound),",
  ])
  func soDoesAPolicyThatMayNotBeTheApps(code: String) throws {
    #expect(try isUnknown("a.example", in: #require(read(code).configs.first)))
  }

  @Test(arguments: [
    #".unpinned("*.example")"#, #".unpinned("bücher.example")"#, #".unpinned("b.example:443")"#, #".unpinned("")"#,
    #".unpinned("b.\test")"#, #".unpinned("A.example")"#, #".pinned("b.example", pins: [])"#,
    #".pinned("b.example", pins: [.ca("sha256/PIN")])"#, #".pinned("b.example", pins: [.ca("PIN ")])"#,
  ])
  func whatTheLibraryThrowsOnIsFatal(entry: String) throws {
    #expect(try config(withDomains: "\(Self.sound), \(entry)").problems.map(\.kind) == [.fatal])
  }

  @Test(arguments: [
    "// let p = \(policy)", "/* /* */ let p = \(policy) */", "#if DEBUG\nlet p = \(policy)\n#endif",
    "let pinning = try Pinning(policy: .builtIn, mode: .enforce, updates: source, reportURL: url)",
    "func make(domains: [String]) -> PinningPolicy { .builtIn }", "let list = Allowed(domains: names)",
    "extension PinningPolicy { init(domains: Set<String>) { self = .builtIn } }",
  ])
  func codeThatMakesNoPolicyShowsNothing(code: String) {
    let found = read(code)
    #expect(found.configs.isEmpty && found.signs.isEmpty)
  }

  @Test(arguments: [
    ("try Pinning(policy: .builtIn)", false), ("try Pinning(policy: .builtIn, mode: chosen)", false),
    ("let p: Pinning = try .init(policy: .builtIn, mode: .enforce)", false), ("", true),
    ("try Pinning(policy: .builtIn, mode: .off)", true), ("try Pinning(policy: .builtIn, mode: .report)", true),
    ("#if DEBUG\ntry Pinning(policy: .builtIn)\n#endif", true),
  ])
  func aPolicyThatNoReleaseEnforcesIsReported(use: String, isBypassed: Bool) throws {
    let files = ["app/Pins.swift": source("let builtIn = \(Self.policy)"), "app/App.swift": source(use)]
    let found = try #require(try ConfigReader(tree: MemoryTree(files)).discover(at: "app"))
    #expect(found.configs.map { $0.problems.map(\.kind) } == [isBypassed ? [.bypassed] : []] && found.signs.isEmpty)
  }

  @Test(arguments: [("app/Sources/PinwatchClient/Trust.swift", 0), ("app/Sources/Shop/Trust.swift", 1)])
  func theLibrarysOwnDelegateIsNoSignOfOtherPins(path: String, count: Int) throws {
    let files = [path: source("let chain = SecTrustCopyCertificateChain(space.serverTrust)"), "app/Package.swift": []]
    #expect(try ConfigReader(tree: MemoryTree(files)).discover(at: "app")?.signs.count == count)
  }

  @Test(arguments: [#"a\n.any(\"PIN\"),"#, #"a\r]),"#, #"a\u2028]), /*"#, #"\\(exit(1)) <#x#>"#, #"\u0000*/"#])
  func textFromAPinSetStaysText(text: String) throws {
    let pin = #"{"sha256": "PIN", "kind": "ca", "label": "\#(text)"}"#
    let json =
      #"{"version": 1, "domains": {"a.example": {"pins": [\#(pin), {"sha256": "\#(text)", "kind": "ca"}]}, "#
      + #""\")\#(text)": {"pins": [\#(pin)]}}}"#
    let pinSet = try AppConfig(bytes: Array(json.replacing("PIN", with: Self.pin).utf8), file: "pins.json")
    let file = ExportFormat.swift.text(of: pinSet)
    #expect(file.utf8.allSatisfy { $0 == 10 || (32...126).contains($0) } && file.utf8.count { $0 == 10 } == 11)
    let config = try #require(CodeReader.read(Array(file.utf8), language: .swift, at: pinSet.origin).configs.first)
    #expect(config.problems.isEmpty && config.domains.map { $0.pins.map(\.text) } == [[Self.pin]])
  }
}
