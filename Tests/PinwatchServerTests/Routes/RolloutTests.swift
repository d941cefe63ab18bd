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

  @Test func enrolmentOpensToARisingShareOfAccounts() throws {
    let deployment = try deploy()
    let admitted = try [0, 30, 60, 100].map { percent in
      try deployment.workspace.write("policy.json", #"{"version": 1, "enrolPercent": \#(percent)}"#)
      let server = try deployment.start("--policy", "policy.json")
      #expect(try server.send(LabRequest(post: "/v1/challenges", ["purpose": .string("token")])).status == 200)
      let request = LabRequest(post: "/v1/challenges", ["purpose": .string("enrol")])
      return Set(try (0..<50).filter { try server.send(request.with(["X-Account": "user \($0)"])).status == 200 })
    }
    #expect(admitted[0].isEmpty && admitted[3].count == 50)
    #expect(zip(admitted, admitted.dropFirst()).allSatisfy { $0.isStrictSubset(of: $1) })
  }

  @Test(arguments: Store.allCases)
  func theLogShowsAnAccountThatGathersKeys(store: Store) throws {
    let server = try deploy(store).start()
    for account in ["ann", "bo", "ann"] { _ = try LabInstall(on: server, account: account) }
    #expect(try server.waitFor(event: "enrolled", count: 3)["accountKeys"]?.integer == 2)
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
