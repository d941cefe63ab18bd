import PinwatchFormats
import PinwatchLab
import Testing

@Suite struct RolloutTests {
  @Test func thePolicyChangesWithNoRestartAndABadOneChangesNothing() throws {
    let deployment = try deploy()
    func publish(_ rest: String) throws {
      try deployment.workspace.write("next.json", #"{"version": 1, \#(rest)}"#)
      try deployment.workspace.run(["mv", "next.json", "policy.json"])
    }
    try publish(#""mode": "observe""#)
    let server = try deployment.start("--policy", "policy.json")
    let unsupported = try LabInstall(deployment.authority).question().with([
      "X-App-Token": nil, "X-Attest-Unsupported": "1",
    ])
    #expect(try server.judge(unsupported) == "200 unsupported")

    try publish(#""mode": "observe", "routes": [{"path": "/orders", "mode": "enforce"}]"#)
    try server.waitFor(event: "policy-loaded")
    #expect(try server.judge(unsupported) == "401 unsupported")

    try publish(#""routes": [{"path": "/orders", "unsuported": "allow"}]"#)
    #expect(try server.waitFor(event: "policy-refused")["message"]?.string?.contains("'unsupported'") == true)
    #expect(try server.judge(unsupported) == "401 unsupported")
    try LabServer.poll("the metric to fall") { try server.metric("policy_loaded") == 0 ? true : nil }

    try publish(#""routes": [{"path": "/orders", "unsupported": "allow"}]"#)
    try server.waitFor(event: "policy-loaded", count: 2)
    #expect(try server.judge(unsupported) == "200 unsupported")
    #expect(try server.judge(unsupported.with(["X-Attest-Unsupported": nil])) == "401 missing")
    #expect(try server.judge(unsupported.with(["X-App-Token": "junk"])) == "401 invalid")
  }

  @Test func theVersionInAnAssertionBeatsTheOneThatIsClaimed() throws {
    let deployment = try deploy()
    try deployment.workspace.write("policy.json", #"{"version": 1, "minimumVersion": "400"}"#)
    let server = try deployment.start("--policy", "policy.json")
    let install = try LabInstall(on: server)
    #expect(try server.judge(install.question()) == "200 verified")
    install.extensions = LabCBOR.extensions(category: 4, version: "399")
    try install.renewToken(on: server)
    #expect(try server.judge(install.question()) == "401 invalid")
    #expect(try server.authRefusals("version") == 1)
  }
}
