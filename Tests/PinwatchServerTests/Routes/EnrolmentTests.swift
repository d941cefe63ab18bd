import PinwatchCore
import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct EnrolmentTests {
  private static let otherApp = "ABCDE12345.test.example.other"

  private func keyStatus(of install: LabInstall, on server: LabServer, as headers: [String: String?] = [:]) throws
    -> Int
  {
    let request = LabRequest("GET", "/v1/keys/\(Data(install.device.keyID).base64URL)", headers: install.headers)
    return try server.send(request.with(headers)).status
  }

  @Test(arguments: Store.allCases)
  func aKeyIsEnrolledOnceAndOnlyItsAccountIsToldSo(store: Store) throws {
    let server = try deploy(store).start()
    let install = try LabInstall(server.deployment.authority, account: "ann")
    #expect(try keyStatus(of: install, on: server) == 404)
    let enrolment = try install.enrolment(on: server)
    #expect(try server.send(enrolment.with(["X-Account": "bo"])).verdict == "409 stale")
    #expect(try server.send(enrolment).verdict == "201")
    #expect(try server.send(enrolment).verdict == "409 stale")
    #expect(try keyStatus(of: install, on: server) == 200)
    #expect(try keyStatus(of: install, on: server, as: ["X-Account": "bo"]) == 404)
    install.headers["X-Account"] = "bo"
    #expect(try server.send(install.enrolment(on: server)).verdict == "403 rejected")
  }

  @Test func anAppIsToldTheKindOfRefusalAndTheLogTheReason() throws {
    let server = try deploy().start()
    let stranger = try LabInstall(LabAttestAuthority())
    let response = try server.send(stranger.enrolment(on: server))
    #expect(response.json.members?.map(\.key) == ["error"])
    #expect(response.verdict == "403 rejected")
    #expect(try server.waitFor(event: "refused")["reason"]?.string == "chain")
  }

  @Test func aDevelopmentBuildGetsInOnlyByTheDevelopmentEnvironment() throws {
    let deployment = try deploy()
    let (production, development) = try (deployment.start(), deployment.start("--environment", "development"))
    let install = try LabInstall(deployment.authority)
    #expect(try production.send(install.enrolment(on: production) { $0.aaguid = "appattestdevelop" }).status == 403)
    #expect(try development.send(install.enrolment(on: development) { $0.aaguid = "appattestdevelop" }).status == 201)
    try install.renewToken(on: development)
    #expect(try development.judge(install.question()) == "200 verified")
    #expect(try production.judge(install.question()) == "401 invalid")
    #expect(try production.send(install.tokenRequest(on: production)).verdict == "409 unknown-key")
  }

  @Test(arguments: [([], [201, 403, 201]), (["--build", "app-store"], [403, 403, 201])])
  func aDevelopmentBuildThatOptsIntoProductionIsRefused(flags: [String], statuses: [Int]) throws {
    let deployment = try deploy()
    let server = try LabServer(deployment.launch(flags), in: deployment)
    let testFlightDevelopmentAndAppStore: [UInt8] = [2, 3, 4]
    let answers = try testFlightDevelopmentAndAppStore.map { category in
      let install = try LabInstall(deployment.authority)
      return try server.send(
        install.enrolment(on: server) { $0.extensions = LabCBOR.extensions(category: category, version: "1") })
    }
    #expect(answers.map(\.status) == statuses)
  }

  @Test func severalAppsAreKeptApart() throws {
    let server = try deploy().start("--app-id", LabDevice.appID, "--app-id", Self.otherApp)
    let install = try LabInstall(on: server, appID: Self.otherApp)
    #expect(try server.judge(install.question().with(["X-App-Id": nil])) == "200 verified")
    #expect(try server.judge(install.question().with(["X-App-Id": LabDevice.appID])) == "401 invalid")
    #expect(try keyStatus(of: install, on: server, as: ["X-App-Id": LabDevice.appID]) == 404)
    #expect(try keyStatus(of: install, on: server, as: ["X-App-Id": nil]) == 400)
    #expect(try keyStatus(of: install, on: server, as: ["X-App-Id": "ABCDE12345.test.example.third"]) == 403)
    #expect(try server.deployment.start().judge(install.question().with(["X-App-Id": nil])) == "401 invalid")
  }

  @Test func withoutTheFlagAnAccountHeaderIsNotBelieved() throws {
    let server = try deploy().start(variables: ["ACCOUNT_HEADER": ""])
    let install = try LabInstall(on: server, account: "ann")
    #expect(try install.question().send(to: server.internalPort).headers["x-attest-account"] == "")
  }

  @Test(arguments: Store.allCases)
  func challengesAreLimitedByAccountAndByAddressAcrossInstances(store: Store) throws {
    let deployment = try deploy(store)
    let servers = try (0..<2).map { _ in
      try deployment.start("--account-limit", "3", "--address-limit", "5", "--address-header", "X-Forwarded-For")
    }
    func ask(_ count: Int, account: String? = nil, from address: (Int) -> String) throws -> [String: Int] {
      let request = LabRequest(post: "/v1/challenges", ["purpose": .string("token")])
      let sent = (0..<count).map {
        (request.with(["X-Account": account, "X-Forwarded-For": address($0)]), servers[$0 % 2].publicPort)
      }
      return try LabRequest.race(sent).verdictCounts
    }
    #expect(try ask(8, account: "ann") { "192.0.2.\($0)" } == ["200": 3, "429 retry-later": 5])
    // A client can write the start of the header, and can use any address of its /64.
    #expect(try ask(8) { "192.0.2.\($0), 198.51.100.7" } == ["200": 5, "429 retry-later": 3])
    #expect(try ask(8) { "2001:db8::\($0)" } == ["200": 5, "429 retry-later": 3])

    let again = LabRequest(post: "/v1/challenges", ["purpose": .string("enrol")], headers: ["X-Account": "ann"])
    #expect((1...60).contains(try servers[0].send(again).headers["retry-after"].flatMap { Int($0) } ?? 0))
    try deployment.query("UPDATE allowances SET expiry = expiry - 60")
    #expect(try servers[0].send(again).status == 200)
  }

  @Test func malformedRequestsAndInternalRoutesAreRefused() throws {
    let server = try deploy().start()
    for body in ["", "[]", "{", #"{"purpose": 7}"#, #"{"purpose": ""}"#, #"{"purpose": "a", "purpose": "b"}"#] {
      #expect(try server.send(LabRequest("POST", "/v1/challenges", body: Array(body.utf8))).verdict == "400 malformed")
    }
    let junk = LabRequest(
      post: "/v1/keys",
      [
        "keyId": .string([UInt8](repeating: 0, count: 32).base64), "attestation": .string("AA=="),
        "challenge": .string("AA=="),
      ])
    #expect(try server.send(junk).verdict == "400 malformed")
    #expect(try server.send(LabRequest("GET", "/v1/challenges")).headers["allow"] == "POST")
    for path in ["/v1/auth", "/v1/verify", "/metrics", "/status", "/v1/revocations", "/v1/keys/../../metrics"] {
      #expect(try server.send(LabRequest("GET", path)).status == 404)
    }
  }
}
