import PinwatchLab
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Runs the real binary against lab servers on loopback, and fails if any step ends otherwise than the story says.
@main
struct Demo {
  let stage: Stage
  private let binary: String

  static func main() async {
    do {
      let words = Array(CommandLine.arguments.dropFirst())
      let paths = words.filter { $0 != "--server" }.compactMap(Paths.resolved)
      switch (words.first == "--server", words.count, paths.count) {
      case (false, 1, 1): try await Demo(stage: Stage(), binary: paths[0]).tell()
      case (true, 3, 2): try await Theft(binary: paths[0], repository: paths[1]).tell()
      default: throw LabError("usage: PinwatchDemo PATH-OF-PINWATCH | --server PATH-OF-PINWATCH-SERVER REPOSITORY")
      }
    } catch {
      print("demo: \(error)")
      exit(1)
    }
  }

  private func tell() async throws {
    // A server stops when it is released, which an optimised build may do right after its last use.
    defer { withExtendedLifetime(stage) {} }
    try stage.writeFiles()
    print("A lab server for \(Stage.name) is listening on loopback.")
    print("PINWATCH_ROOTS names three lab CAs, and PINWATCH_CT_LOGS two lab logs.")
    try pinAndRenew()
    try moveToOtherCAs()
    try rehearseWithAnOlderRelease()
    try await Rescue(in: self).tell()
  }

  private func pinAndRenew() throws {
    try step("Which keys could the app pin?", ["pins", stage.host] + stage.resolve)
    try step(
      "Pin today's root, with a second CA as the backup.",
      ["init", stage.host, "--backup", "meadow-root.pem"] + stage.resolve)
    try step("Will the app connect?", ["check"] + stage.resolve)
    stage.server.rotate(to: try stage.issueChain(under: stage.harbourRoot, through: "Harbour TLS CA 2"))
    try step("A renewal brings a new key and a new intermediate. The root pin holds.", ["check"] + stage.resolve)
    try step("Do its SCTs meet Apple's policy, and do the logs hold it?", ["ct", "prove", stage.host] + stage.resolve)
  }

  private func moveToOtherCAs() throws {
    let unpinned = try stage.issueChain(under: stage.summitRoot, through: "Summit TLS CA 1")
    let services = try SearchServices([(leaf: unpinned[0], issuer: unpinned[1])])
    let search = try HTTPServer(services.answer)
    defer { withExtendedLifetime(search) {} }
    try stage.workspace.write("summit-ca.pem", unpinned[1].pem)
    try step(
      "Someone orders a certificate from a CA that is not pinned. The logs show it before it is deployed.",
      ["ct", "search", Stage.name, "Pins", "--issuers", "summit-ca.pem", "--ct-source", "certspotter=\(search.url)"])
    stage.server.rotate(to: unpinned)
    try step("It is deployed anyway.", ["check"] + stage.resolve, expecting: 1)
    stage.server.rotate(to: try stage.issueChain(under: stage.meadowRoot, through: "Meadow TLS CA 1"))
    try step("The server moves to the backup CA instead.", ["check"] + stage.resolve)
    try step("The snippet for Info.plist.", ["export", "Pins/pins.json", "--to", "plist"])
  }

  private func rehearseWithAnOlderRelease() throws {
    stage.server.rotate(to: stage.firstChain)
    let intermediate = stage.firstChain[1]
    let older = """
      {"version": 1, "release": {"name": "2.9", "supportedUntil": "2099-06-30", "shipped": true},
       "domains": {"\(Stage.name)": {"hosts": ["\(stage.host)"], "pins": [{"sha256": "\(intermediate.pin)", "kind": "ca"}]}}}
      """
    try stage.workspace.write("Pins/2.9.json", older)
    try step(
      "Back on the first certificate, with an older release that pinned its intermediate.", ["rehearse"] + stage.resolve
    )
  }

  func step(_ caption: String, _ words: [String], expecting status: Int32 = 0) throws {
    print("\n# \(caption)\n$ pinwatch \(words.joined(separator: " "))")
    let outcome = try stage.workspace.run([binary] + words, environment: ["PINWATCH_ROOTS": "roots.pem"])
    print(outcome.output + outcome.errors, terminator: "")
    guard outcome.status == status else { throw LabError("expected exit status \(status), got \(outcome.status)") }
  }
}
