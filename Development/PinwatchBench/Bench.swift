import PinwatchLab
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Times the release binary beside its peers, and prints the rows of docs/performance.md.
@main
struct Bench {
  private enum Part: String, CaseIterable {
    case host, offline, fleet, variations, projects, audit, attest, server, soak, leaks
  }

  private let binary: String
  private let fleet: Fleet
  private var serverBinary: String { Paths.join(Paths.folder(of: binary), "pinwatch-server") }
  private var workspace: Workspace { fleet.workspace }
  private var resolve: [String] { ["--resolve", "*:\(fleet.port):127.0.0.1"] }

  static func main() {
    do {
      try run(Array(CommandLine.arguments.dropFirst()))
    } catch {
      print("bench: \(error)")
      exit(1)
    }
  }

  private static func run(_ words: [String]) throws {
    // The benchmark starts itself in this way, so that the floor pays for a process too.
    if words.count == 3, words[0] == "handshakes", let port = UInt16(words[1]), let count = Int(words[2]) {
      print(try BareHandshakes(port: port).run(siteCount: count))
      _ = fflush(nil)
      _exit(0)
    }
    let usualParts = Part.allCases.filter { $0 != .soak && $0 != .leaks }
    let names = words.count > 1 ? Array(words.dropFirst()) : usualParts.map(\.rawValue)
    let parts = names.compactMap(Part.init)
    guard let binary = words.first.flatMap(Paths.resolved), parts.count == names.count else {
      throw LabError(
        "usage: PinwatchBench PATH-OF-PINWATCH [\(Part.allCases.map(\.rawValue).joined(separator: "|"))]...")
    }
    let bench = try Bench(binary: binary, fleet: Fleet())
    if parts != [.leaks] { print("| Work | pinwatch | Beside | Its figure | Ratio |\n|---|---|---|---|---|") }
    for part in parts { try bench.measure(part) }
  }

  private func measure(_ part: Part) throws {
    switch part {
    case .host: try timeOneHost()
    case .offline: try countOfflineChecks()
    case .fleet: try timeFleet()
    case .variations: try timeVariations()
    case .projects: try timeProjects()
    case .audit: try timeAudit()
    case .attest: print(try AssertionRate(workspace: workspace).measure())
    case .server: try ServerBench(binary: serverBinary).measure()
    case .soak: try ServerBench(binary: serverBinary).soak()
    case .leaks: try lookForLeaks()
    }
  }

  private func timeOneHost() throws {
    let host = "h0.\(Fleet.domain(0))"
    let pin = fleet.leaves[0].pin
    let line = """
      openssl s_client -connect 127.0.0.1:\(fleet.port) -servername \(host) -groups X25519 2>/dev/null \
      | openssl x509 -pubkey -noout | openssl pkey -pubin -outform der | openssl dgst -sha256 -binary | openssl base64
      """
    let pipeline = Contender(workspace: workspace, words: ["sh", "-c", line]) { $0 == pin + "\n" }
    func pins(_ rootOptions: String...) -> Contender {
      let words = [binary, "pins", "\(host):\(fleet.port)"] + resolve + rootOptions
      return Contender(workspace: workspace, words: words) { $0.contains(pin) }
    }
    let peer = "the `openssl` pipeline"
    let withSystemRoots = pins("--private-root", "roots.pem")
    try report("`pins`, one host, with the system's roots", withSystemRoots, beside: peer, pipeline, pairs: 41)
    try report("the same", withSystemRoots, beside: "a bare handshake", bareHandshakes(1), pairs: 41)
    try report("the same, with `--roots`", pins("--roots", "roots.pem"), beside: peer, pipeline, pairs: 41)
  }

  /// A pin that the shipped tables do not know is also compared with the digests of the system's roots.
  private func countOfflineChecks() throws {
    let version = try Contender(workspace: workspace, words: [binary, "--version"]) { $0.hasPrefix("pinwatch") }
      .millionsOfInstructions()
    let publicRoots = ["C5+lpZ7tcVwmwQIMcRtPbsQtWLABXhQzejna0wHFr8M=", "++MBgDH5WGvL9Bcn5Be30cRcL0f5O+NyoXuWtQdX1aI="]
    let rows = [
      ("`check Info.plist --offline`, pins of public roots", publicRoots), ("the same, other pins", fleet.pins),
    ]
    for (work, pins) in rows {
      let domain = Plist.domain("example.com", Plist.identities(pins))
      try workspace.write("Info.plist", Plist.file(Plist.ats(Plist.pinnedDomains(domain))))
      let check = Contender(workspace: workspace, words: [binary, "check", "Info.plist", "--offline"]) {
        $0.contains("pins example.com to") && $0.contains("Passed")
      }
      let own = try check.millionsOfInstructions()
      print(
        "| \(work) | \(own.text(places: 1)) M instructions | `--version` | \(version.text(places: 1)) M | "
          + "\((own / version).text(places: 2)) |")
    }
  }

  private func timeFleet() throws {
    let hosts = try fleet.writePinSet("distinct.json", leaves: 1_000, hostsEach: 1)
    let exporter = try startExporter(for: hosts)
    defer { exporter.child.kill() }

    let peer = "blackbox_exporter"
    let blackbox = try probes(of: hosts, by: exporter.port, file: "probes")
    let quick = check("distinct.json", hosts: 1_000, "--quick")
    let full = check("distinct.json", hosts: 1_000)
    try report("`check --quick`, 1,000 hosts, 1,000 leaves", quick, beside: peer, blackbox)
    try report("the same", quick, beside: "bare handshakes", bareHandshakes(1_000))
    try report("the full `check` of those", full, beside: peer, blackbox)
    try reportPeakMemory("`check --quick` of those", quick)
    try reportPeakMemory("the full `check` of those", full)
  }

  private func timeVariations() throws {
    let hosts = try fleet.writePinSet("1000.json", leaves: 250, hostsEach: 4)
    try fleet.writePinSet("10000.json", leaves: 2_500, hostsEach: 4)
    let exporter = try startExporter(for: hosts)
    defer { exporter.child.kill() }

    let peer = "blackbox_exporter"
    let blackbox = try probes(of: hosts, by: exporter.port, file: "probes")
    let quick = check("1000.json", hosts: 1_000, "--quick")
    let large = check("10000.json", hosts: 10_000, "--quick")
    try report("`check --quick`, 1,000 hosts, 250 leaves", quick, beside: peer, blackbox)
    let json = Contender(workspace: workspace, words: quick.words + ["--format", "json"]) {
      $0.countLines(holding: #""signature": "valid""#) == 2_000
    }
    try report("the same, as JSON", json, beside: peer, blackbox)
    try fleet.writePinSet("both.json", leaves: 250, hostsEach: 4, platforms: ["apple", "android"])
    let both = check(
      "both.json", hosts: 1_000, "--quick", on: "iOS 14+, Android 10+; not certain on Android 7.0 to 9 (API 24 to 28)")
    try report("the same, on Android too", both, beside: "iOS alone", quick)
    try report("the full `check` of those", check("1000.json", hosts: 1_000), beside: peer, blackbox)
    try report("`check --quick`, 10,000 hosts", large, beside: "1,000 hosts", quick, pairs: 5)
    try timeMonitor(beside: quick)
    try reportPeakMemory("1,000 hosts, 250 leaves", quick)
    try reportPeakMemory("10,000 hosts", large)
  }

  private func timeProjects() throws {
    let projects = LargeProjects(workspace: workspace)
    try projects.writeRepository()
    try projects.writeApp()
    func findingPins(_ words: String...) -> Contender {
      Contender(workspace: workspace, words: words) { LargeProjects.pins.allSatisfy($0.contains) }
    }
    let repository = findingPins(binary, "scan", "repo")
    try report("`scan`, 50,000 files", repository, beside: "ripgrep", findingPins("rg", "[A-Za-z0-9+/]{43}=", "repo"))
    let app = findingPins(binary, "scan", "app.apk")
    let unzip = Contender(workspace: workspace, words: ["unzip", "-tq", "app.apk"]) { $0.hasPrefix("No errors") }
    try report("`scan`, a 150 MB `.apk`", app, beside: "`unzip -t`", unzip, pairs: 5)
    try reportPeakMemory("50,000 files", repository)
    try reportPeakMemory("a 150 MB `.apk`", app)
  }

  private func timeAudit() throws {
    try LargeProjects(workspace: workspace).writeIPA()
    var audit = Contender(workspace: workspace, words: [binary, "audit", "app.ipa"]) { $0.contains("Shop uses _stat") }
    audit.status = 1
    let unzip = Contender(workspace: workspace, words: ["unzip", "-tq", "app.ipa"]) { $0.hasPrefix("No errors") }
    try report("`audit`, a 200 MB `.ipa`", audit, beside: "`unzip -t`", unzip, pairs: 5)
    try reportPeakMemory("a 200 MB `.ipa`", audit)
  }

  /// The monitor gets the same inputs and options as the check.
  private func timeMonitor(beside check: Contender) throws {
    let words = [binary, "monitor", "--state", "state", "--fail-on", "warning"] + check.words.dropFirst(2)
    let monitor = Contender(workspace: workspace, words: words, isRight: \.isEmpty)
    try report("`monitor --quick`, 1,000 unchanged hosts", monitor, beside: "`check --quick`", check)
    let history = try workspace.run([binary, "history", "--state", "state"]).output
    guard history.countLines(holding: "first-seen") == 1_000 else {
      throw LabError("the monitor did not record each host once")
    }
  }

  private func reportPeakMemory(_ work: String, _ contender: Contender) throws {
    print("| peak memory, \(work) | \(try contender.peakMegabytes().text(places: 0)) MB | | | |")
  }

  private func lookForLeaks() throws {
    try fleet.writePinSet("1000.json", leaves: 250, hostsEach: 4)
    let plain = check("1000.json", hosts: 1_000, "--timeout", "300")
    let valgrind = [
      "valgrind", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect", "--error-exitcode=99",
    ]
    _ = try Contender(workspace: workspace, words: valgrind + plain.words, isRight: plain.isRight).milliseconds()
    print("valgrind found no leak and no invalid access in a check of 1,000 hosts")
  }

  private func check(_ pinSet: String, hosts: Int, _ options: String..., on versions: String = "iOS 14+") -> Contender {
    Contender(workspace: workspace, words: [binary, "check", pinSet, "--roots", "roots.pem"] + resolve + options) {
      $0.countLines(holding: "connects: pinned to Bench Root, 1 backup; \(versions); TLSv1.3; CT ok;") == hosts
    }
  }

  private func bareHandshakes(_ count: Int) throws -> Contender {
    guard let program = SystemCalls.executablePath else { throw LabError("the benchmark cannot find its own file") }
    return Contender(workspace: workspace, words: [program, "handshakes", "\(fleet.port)", "\(count)"]) {
      $0 == "\(count)\n"
    }
  }

  /// A module for each host gives the exporter its server name without DNS.
  private func startExporter(for hosts: [String]) throws -> (child: Workspace.Child, port: UInt16) {
    let modules = hosts.map {
      "  \($0): {prober: tcp, tcp: {tls: true, preferred_ip_protocol: ip4, tls_config: {ca_file: roots.pem, server_name: \($0)}}}\n"
    }
    try workspace.write("blackbox.yml", "modules:\n" + modules.joined())
    return try workspace.startServer {
      ["prometheus-blackbox-exporter", "--config.file=blackbox.yml", "--web.listen-address=127.0.0.1:\($0)"]
    }
  }

  /// Has curl ask the exporter to probe each host, as many at once as pinwatch does.
  private func probes(of hosts: [String], by port: UInt16, file: String) throws -> Contender {
    try workspace.write(
      file,
      hosts.map { "url = \"http://127.0.0.1:\(port)/probe?module=\($0)&target=127.0.0.1:\(fleet.port)\"\n" }.joined())
    let words = [
      "curl", "--no-progress-meter", "--parallel", "--parallel-immediate", "--parallel-max", "64", "--config", file,
    ]
    return Contender(workspace: workspace, words: words) { $0.countLines(holding: "probe_success 1") == hosts.count }
  }

  private func report(_ work: String, _ own: Contender, beside name: String, _ other: Contender, pairs: Int = 11) throws
  {
    func time(_ milliseconds: Double) -> String { "\(milliseconds.text(places: milliseconds < 100 ? 1 : 0)) ms" }
    let result = try own.race(against: other, pairs: pairs)
    print("| \(work) | \(time(result.own)) | \(name) | \(time(result.other)) | \(result.ratio.text(places: 2)) |")
  }
}

extension String {
  fileprivate func countLines(holding text: String) -> Int {
    utf8.split(separator: 0x0a).count { $0.text.contains(text) }
  }
}
