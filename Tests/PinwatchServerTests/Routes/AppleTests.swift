import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The server's use of Apple's services, over HTTP to a stand-in.
@Suite struct AppleTests {
  private struct Setup {
    let apple: LabApple
    let site: HTTPServer
    let server: LabServer

    init(_ store: Store = .sqlite, isDown: Bool = false) throws {
      let deployment = try deploy(store)
      apple = try LabApple(authority: deployment.authority)
      site = try HTTPServer(apple.answer)
      try deployment.workspace.write("apple.p8", apple.privateKeyPEM)
      server = try deployment.start(
        "--apple-key-file", "apple.p8", "--apple-key-id", apple.keyID, variables: isDown ? [:] : ["APPLE_URL": site.url]
      )
    }

    func waitForRefresh(_ outcome: String) throws {
      try LabServer.poll(outcome) { try server.metric(#"receipt_refreshes_total{outcome="\#(outcome)"}"#) }
    }

    func deviceCheck(_ action: String, bits: Bool? = nil) throws -> LabResponse {
      let json: KeyValuePairs<String, DocumentValue?> = [
        "deviceToken": .string("AQID"), "bit0": .boolOrNull(bits), "bit1": .boolOrNull(bits.map(!)),
      ]
      return try server.ask(LabRequest(post: "/v1/devicecheck/\(action)", json))
    }
  }

  @Test(arguments: Store.allCases)
  func theFraudMetricIsFetchedInTheBackgroundAndReachesTheBackend(store: Store) throws {
    let lab = try Setup(store)
    lab.apple.riskMetric = 17
    let install = try LabInstall(on: lab.server)
    try lab.waitForRefresh("renewed")
    try install.renewToken(on: lab.server)
    #expect(try install.question().send(to: lab.server.internalPort).headers["x-attest-risk"] == "17")
    #expect(lab.apple.requests.count == 1)
  }

  @Test(arguments: [
    (LabAppleReply.notModified, "too-soon", 1), (.noDataFound, "no-data", 7), (.badPayload, "key-refused", 1000),
    (.incorrectEnvironment, "key-refused", 1000), (.invalidAuthorizationToken, "credentials-refused", 0),
    (.tooManyRequests, "unavailable", 0), (.serverError, "unavailable", 0), (.serviceUnavailable, "unavailable", 0),
  ])
  func eachOtherReplyKeepsTheKeyAndSetsWhenToAskAgain(reply: LabAppleReply, outcome: String, days: Int) throws {
    let lab = try Setup()
    for _ in 0..<20 { lab.apple.replyNext(reply) }
    let install = try LabInstall(on: lab.server)
    try lab.waitForRefresh(outcome)
    let wait = try lab.server.deployment.query(
      "SELECT CAST(MIN(1000, ROUND((next_refresh - last_used) / 86400)) AS INT) FROM risks")
    #expect(wait == String(days))
    try install.renewToken(on: lab.server)
    #expect(try install.question().send(to: lab.server.internalPort).headers["x-attest-risk"] == "")
  }

  @Test func appleBeingDownFailsOnlyWhatNeedsIt() throws {
    let lab = try Setup(isDown: true)
    let install = try LabInstall(on: lab.server)
    try lab.waitForRefresh("unavailable")
    #expect(try lab.server.judge(install.question()) == "200 verified")
    #expect(try lab.server.send(LabRequest("GET", "/healthz")).status == 200)
    #expect(try lab.deviceCheck("query").verdict == "503 apple")
  }

  @Test func theTwoBitsAreReadAndSet() throws {
    let lab = try Setup()
    #expect(try lab.deviceCheck("query").json["set"]?.bool == false)
    #expect(try lab.deviceCheck("update").verdict == "400 malformed")
    #expect(try [lab.deviceCheck("update", bits: true).status, lab.deviceCheck("validate").status] == [204, 204])
    let bits = try lab.deviceCheck("query").json
    #expect(["set", "bit0", "bit1"].map { bits[$0]?.bool } == [true, true, false])
    for (reply, verdict) in [
      (LabAppleReply.badDeviceToken, "403 device-token"), (.expiredAuthorizationToken, "503 apple-credentials"),
      (.tooManyRequests, "503 apple"),
    ] {
      lab.apple.replyNext(reply)
      #expect(try lab.deviceCheck("query").verdict == verdict)
    }
    lab.apple.replyNext(HTTPServer.Reply("<html>".utf8))
    #expect(try lab.deviceCheck("query").verdict == "503 apple")
  }

  @Test func anAppTransactionIsVerifiedWithNoKey() throws {
    let server = try deploy().start()
    let device = UUID()
    func verify(_ jws: String, on id: UUID = device, sandbox: Bool? = nil) throws -> LabResponse {
      try server.ask(
        LabRequest(
          post: "/v1/app-transactions",
          [
            "jws": .string(jws), "deviceVerificationId": .string(id),
            "appAppleId": .number(LabAppTransaction.appAppleID),
            "sandbox": .boolOrNull(sandbox),
          ]))
    }
    let genuine = try server.deployment.authority.appTransaction(deviceVerificationID: device)
    #expect(try verify(genuine).json["deviceVerified"]?.bool == true)
    #expect(try verify(genuine, on: UUID()).verdict == "403 device")
    #expect(try verify(genuine, sandbox: true).verdict == "403 environment")
    #expect(try verify(LabAttestAuthority().appTransaction(deviceVerificationID: device)).verdict == "403 chain")
  }
}
