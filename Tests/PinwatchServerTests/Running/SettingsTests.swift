import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct SettingsTests {
  private static let mistakes: [([String], Int32, String)] = [
    (["--app-id", "com.example.shop"], 64, "the team id, a dot and the bundle id"),
    (["--behnd", "nginx"], 64, "--behind"),
    (["--behind", "apache"], 64, "nginx, traefik or envoy"),
    (["--listen", "8080"], 64, "127.0.0.1:8080"),
    (["--mode"], 64, "needs a value"),
    (["--token-lifetime", "0"], 64, "from 1 to 3600"),
    (["--updates", "nowhere"], 64, "a folder that exists"),
    (["--apple-key-id", "ABCDE12345"], 64, "go together"),
    (["--policy", "nowhere.json"], 65, "nowhere.json"),
    (["--internal-token-file", "attest-root.pem"], 65, "openssl rand"),
    (["--sealing-key", "k=attest-root.pem"], 65, "attest-root.pem"),
    (["--store", "attest-root.pem"], 74, "was left as it is"),
    (["--store", "mysql://u:hunter2@h/db"], 64, "postgresql://"),
    (["--store", "postgresql://u:hunter2@x@127.0.0.1:1/db"], 74, "percent-encode"),
    (["--store", "postgresql://u:hunter2/x@127.0.0.1:1/db"], 74, "percent-encode"),
    (["--store", "postgresql://u:hunter2@127.0.0.1:1/db?a"], 74, "percent-encode"),
    (["--store", "postgresql://u:hunter2@127.0.0.1:1/db"], 74, "Connection refused"),
    (["postgresql://u:hunter2@h/db"], 64, "no option before it"),
  ]

  @Test func aMistakeStopsTheStartWithItsCauseAndNoSecret() throws {
    let deployment = try deploy()
    for (flags, status, message) in Self.mistakes {
      let outcome = try deployment.launch(flags).wait()
      #expect(outcome.status == status && outcome.errors.contains(message), "\(flags): \(outcome.errors)")
      #expect(!(outcome.output + outcome.errors).contains("hunter2"))
    }
    #expect(try deployment.launch(variables: ["MODE": "on"]).wait().errors.contains("PINWATCH_SERVER_MODE"))
  }

  @Test func aMisspeltVariableIsPointedOut() throws {
    let server = try deploy().start(variables: ["POLICY_FILE": "policy.json", "SERVICE_HOST": "192.0.2.1"])
    let warnings = server.events.filter { $0["event"]?.string == "unknown-variable" }
    #expect(warnings.map { $0["message"]?.string?.hasPrefix("PINWATCH_SERVER_POLICY_FILE is not") } == [true])
  }

  @Test func aPortThatIsTakenIsNamed() throws {
    let server = try deploy().start()
    let outcome = try server.deployment.launch(["--listen", "127.0.0.1:\(server.publicPort)"]).wait()
    #expect(outcome.status == 74 && outcome.errors.contains("127.0.0.1:\(server.publicPort): address already in use"))
  }

  @Test func secretsAreReadFromFilesAsWindowsSavesThem() throws {
    let deployment = try deploy(.postgres)
    try deployment.workspace.write("url", "\u{feff}\(deployment.store)\r\n")
    try deployment.workspace.write(
      "token", bytes: [0xff, 0xfe] + "\(LabDeployment.internalToken)\r\n".utf8.flatMap { [$0, 0] })
    let server = try deployment.start(
      "--store-url-file", "url", "--internal-token-file", "token", variables: ["STORE": ""])
    #expect(try server.ask(LabRequest("GET", "/v1/report-groups")).status == 200)
    #expect(try deployment.query("SELECT COUNT(*) FROM token_keys") == "1")
  }

  @Test func theDefaultStoreIsAFileThatOnlyItsOwnerCanRead() throws {
    let server = try deploy().start(variables: ["STORE": ""])
    let listing = try server.deployment.workspace.run(["sh", "-c", "ls -l attest.sqlite*"]).output.split(
      separator: "\n")
    #expect(listing.count == 3 && listing.allSatisfy { $0.hasPrefix("-rw-------") })
  }
}
