import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

/// The routes for a backend in another language.
@Suite struct BackendTests {
  @Test(arguments: Store.allCases)
  func anAssertionOverABodyPassesOnce(store: Store) throws {
    let server = try deploy(store).start()
    let install = try LabInstall(on: server, account: "ann")
    let request = try install.asserted(.payment, purpose: "payment", on: server)
    var altered = request
    altered.body = Array("700 coins".utf8)
    let questions = [
      LabRequest.verifying(altered), LabRequest.verifying(request, account: "bo"),
      LabRequest.verifying(request, purpose: "refund"),
      LabRequest.verifying(request, account: "ann\0"), LabRequest.verifying(request), LabRequest.verifying(request),
    ]
    #expect(
      try questions.map(server.judge) == [
        "403 signature", "403 unknown-key", "403 challenge", "400 malformed", "200", "403 counter",
      ])
    _ = try server.ask(LabRequest(post: "/v1/revocations", ["account": .string("ann")]))
    #expect(
      try server.judge(LabRequest.verifying(install.asserted(.payment, purpose: "payment", on: server)))
        == "403 revoked"
    )
  }

  @Test func aBackendIsToldTheTruthAndWhetherToActOnIt() throws {
    for (mode, isEnforced) in [("observe", false), ("enforce", true)] {
      let server = try deploy().start("--mode", mode)
      let response = try server.ask(LabRequest.verifyingSignature(by: LabInstall(server.deployment.authority)))
      #expect(response.status == 403)
      #expect(response.json["enforced"]?.bool == isEnforced)
      let fromAnOldApp = try server.ask(.verifying(.payment))
      #expect(fromAnOldApp.verdict == "403 missing" && fromAnOldApp.json["enforced"]?.bool == isEnforced)
    }
  }

  @Test(arguments: Store.allCases)
  func aSignedRequestPassesOnceForARegisteredKey(store: Store) throws {
    let server = try deploy(store).start()
    let install = try LabInstall(on: server, account: "ann")
    let request = try LabRequest.verifyingSignature(by: install)
    #expect(try server.ask(request).text("keyId") == install.keyID)
    let refused = try [
      request, LabRequest.verifyingSignature(by: install, account: "bo"),
      LabRequest.verifyingSignature(by: install, age: 400),
    ]
    #expect(try refused.map(server.judge) == ["403 replay", "403 unknown-key", "403 time"])
    _ = try server.ask(LabRequest(post: "/v1/revocations", ["keyId": .string(install.keyID)]))
    #expect(try server.judge(LabRequest.verifyingSignature(by: install)) == "403 revoked")
  }

  @Test func aSealedBodyIsOpenedAndItsReplySealed() throws {
    let deployment = try deploy()
    let sealing = try SealingFixture(in: deployment)
    let server = try deployment.start("--sealing-key", SealingFixture.setting)
    #expect(try server.ask(sealing.call("/v1/unseal")).text("body") == SealingFixture.plaintext.utf8.base64)
    #expect(try server.ask(sealing.call("/v1/unseal", path: "/refund")).verdict == "403 decryption")
    #expect(try sealing.open(server.ask(sealing.call("/v1/seal-reply"))) == "paid")
    #expect(try deployment.start().ask(sealing.call("/v1/unseal")).verdict == "404 off")
  }

  @Test func routesThatActNeedTheTokenAndAreOffWithoutOne() throws {
    let deployment = try deploy()
    let (server, tokenless) = try (deployment.start(), deployment.start(variables: ["INTERNAL_TOKEN_FILE": ""]))
    let paths = [
      "unseal", "seal-reply", "revocations", "token-keys", "devicecheck/query", "devicecheck/update",
      "devicecheck/validate", "app-transactions",
    ]
    for request in paths.map({ LabRequest("POST", "/v1/\($0)") }) + [LabRequest("GET", "/v1/report-groups")] {
      #expect(try server.judge(request) == "401 internal-token")
      #expect(
        try server.judge(request.with(["Authorization": "Bearer \(LabDeployment.internalToken)x"]))
          == "401 internal-token")
      #expect(try tokenless.judge(request.with(["Authorization": "Bearer "])) == "404 off")
    }
  }
}
