import PinwatchCore
import PinwatchFormats
import PinwatchLab
import PinwatchPKI
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct ForwardAuthTests {
  private static let identityHeaders = ["x-attest-status", "x-attest-key-id", "x-attest-account", "x-attest-risk"]

  @Test(arguments: Store.allCases)
  func aProofWorksOnceAndNamesItsSender(store: Store) throws {
    let server = try deploy(store).start()
    let install = try LabInstall(on: server, account: "zoë")
    let question = try install.question()
    let first = try question.send(to: server.internalPort)
    #expect(first.status == 200)
    #expect(Self.identityHeaders.map { first.headers[$0] } == ["verified", install.keyID, "zoë", ""])
    let second = try question.send(to: server.internalPort)
    #expect(second.status == 401)
    #expect(Self.identityHeaders.map { second.headers[$0] } == ["invalid", "", "", ""])
    #expect(second.headers["www-authenticate"] == #"DPoP algs="ES256", error="invalid_dpop_proof""#)
  }

  @Test func eachFaultOfAProofIsRefusedForItsOwnReason() throws {
    let server = try deploy().start()
    let (install, thief) = try (LabInstall(on: server), LabInstall(on: server))
    let now = Int(Date().timeIntervalSince1970)
    let faults: [(String, (inout LabInstall.Proof) -> Void)] = [
      ("proof", { $0.header["typ"] = .string("JWT") }),
      ("proof", { $0.header["alg"] = .string("none") }),
      ("proof", { $0.header["crit"] = .strings(["b64"]) }),
      ("proof", { $0.header["jwk"] = install.jwk.adding(.object(["d": .string("AA")])) }),
      ("proof", { $0.claims["jti"] = nil }),
      ("proof", { $0.claims["iat"] = .string(now) }),
      ("proof", { $0.claims["ath"] = nil }),
      ("proof-key", { $0.key = thief.signingKey }),
      ("proof-key", { ($0.key, $0.header["jwk"]) = (thief.signingKey, thief.jwk) }),
      ("proof-target", { $0.claims["htm"] = .string("POST") }),
      ("proof-target", { $0.claims["htu"] = .string("https://api.example.test/orders/") }),
      ("proof-target", { $0.claims["htu"] = .string("http://api.example.test/orders") }),
      ("proof-target", { $0.claims["htu"] = .string("https://other.example.test/orders") }),
      ("proof-target", { $0.claims["qh"] = .string("AA") }),
      ("proof-time", { $0.claims["iat"] = .number(now - 300) }),
      ("proof-time", { $0.claims["iat"] = .number(now + 300) }),
      ("proof-time", { $0.claims["iat"] = DocumentValue(.number("1e999")) }),
    ]
    for (index, (reason, fault)) in faults.enumerated() {
      let before = try server.authRefusals(reason)
      #expect(try server.judge(install.question("GET", LabInstall.apiURL, fault)) == "401 invalid", "fault \(index)")
      #expect(try server.authRefusals(reason) == before + 1, "fault \(index)")
    }
  }

  @Test func aURLIsComparedAsRFC3986NormalisesIt() throws {
    let server = try deploy().start()
    let install = try LabInstall(on: server)
    func judge(asked: String, proved: String, query: String? = nil) throws -> String {
      try server.judge(
        install.question("GET", asked) { proof in
          proof.claims["htu"] = .string(proved)
          proof.claims["qh"] = query.map { .string(Data(sha256(Array($0.utf8))).base64URL) }
        })
    }
    #expect(try judge(asked: "https://a.test/%7Ea%2fb?x", proved: "HTTPS://A.test:443/~a%2Fb") == "200 verified")
    #expect(try judge(asked: "https://a.test/", proved: "https://a.test") == "200 verified")
    #expect(try judge(asked: "https://a.test/a?x=1", proved: "https://a.test/a", query: "x=1") == "200 verified")
    #expect(try judge(asked: "https://a.test/a?x=2", proved: "https://a.test/a", query: "x=1") == "401 invalid")
    #expect(try judge(asked: "https://a.test/a%2Fb", proved: "https://a.test/a/b") == "401 invalid")
    #expect(try judge(asked: "https://a.test:8443/a", proved: "https://a.test/a") == "401 invalid")
    #expect(try judge(asked: "https://a.test?/pay", proved: "https://a.test?/pay") == "401 invalid")
  }

  @Test func aTokenHasToBeOursAndTheAccountsAndToComeWithAProof() throws {
    let server = try deploy().start()
    let install = try LabInstall(on: server, account: "ann")
    let token = install.token
    func judge(_ changes: [String: String?]) throws -> String { try server.judge(install.question().with(changes)) }
    #expect(try judge(["X-App-Token": nil, "Authorization": "dpop \(token)"]) == "200 verified")
    #expect(try judge(["X-App-Token": nil, "Authorization": "Bearer \(token)"]) == "401 missing")
    #expect(try judge(["DPoP": nil]) == "401 invalid")
    #expect(try judge(["dpop": install.proof()]) == "401 invalid")
    #expect(try judge(["X-Account": "bo"]) == "401 invalid")
    #expect(try judge(["X-Account": nil]) == "401 invalid")
    #expect(try judge(["X-Original-URL": nil]) == "401 invalid")

    let parts = token.split(separator: ".")
    let claims = try #require(Data(base64URL: String(parts[1]))).text.replacing("\"ann\"", with: "\"bo\"")
    install.token = "\(parts[0]).\(Data(claims.utf8).base64URL).\(parts[2])"
    #expect(try judge(["X-Account": "bo"]) == "401 invalid")
    install.token = try LabInstall(on: deploy().start(), account: "ann").token
    #expect(try judge([:]) == "401 invalid")
    #expect(try server.authRefusals("token") == 2)
  }

  @Test func aTokenExpires() throws {
    let server = try deploy().start("--token-lifetime", "1")
    let install = try LabInstall(on: server)
    try LabServer.poll("the token to expire") { try server.judge(install.question()) == "401 invalid" ? true : nil }
    #expect(try server.authRefusals("expired") == 1)
  }

  @Test func observingAlwaysPassesAndStillSaysWhatItSaw() throws {
    let server = try deploy().start("--mode", "observe")
    let install = try LabInstall(on: server)
    let question = try install.question()
    let questions = [
      question, question, question.with(["X-App-Token": nil]),
      question.with(["X-App-Token": nil, "X-Attest-Unsupported": "1"]), LabRequest("DELETE", "/v1/auth/anything"),
    ]
    #expect(
      try questions.map(server.judge) == [
        "200 verified", "200 invalid", "200 missing", "200 unsupported", "200 invalid",
      ])
  }

  @Test func eachProxyIsReadByItsOwnHeadersAlone() throws {
    let deployment = try deploy()
    let servers = try ["nginx", "traefik", "envoy"].map { try deployment.start("--behind", $0) }
    let install = try LabInstall(on: servers[0])
    func questions() throws -> [LabRequest] {
      let nginx = try install.question("PUT", "https://api.example.test/a%2Fb?x=1")
      let bare = nginx.with(["X-Original-Method": nil, "X-Original-URL": nil])
      let traefik = bare.with([
        "X-Forwarded-Method": "PUT", "X-Forwarded-Proto": "https", "X-Forwarded-Host": "api.example.test",
        "X-Forwarded-Uri": "/a%2Fb?x=1",
      ])
      return [
        nginx, traefik,
        LabRequest("PUT", "/v1/auth/a%2Fb?x=1", headers: bare.headers).with(["Host": "api.example.test"]),
      ]
    }
    for (index, server) in servers.enumerated() {
      #expect(try questions().map { try server.judge($0) == "200 verified" } == (0..<3).map { $0 == index })
    }
    #expect(try deployment.start(variables: ["BEHIND": ""]).judge(questions()[0]) == "404 off")
  }

  @Test(arguments: Store.allCases)
  func aRevokedKeyLosesItsTokenAtOnceOnEveryInstance(store: Store) throws {
    let deployment = try deploy(store)
    let (server, other) = try (deployment.start(), deployment.start())
    let installs = try ["ann", "bo", "bo", "cy"].map { try LabInstall(on: server, account: $0) }
    func revoke(_ json: KeyValuePairs<String, DocumentValue?>) throws -> LabResponse {
      try server.ask(LabRequest(post: "/v1/revocations", json))
    }
    #expect(try installs.map { try other.judge($0.question()) }.allSatisfy { $0 == "200 verified" })
    #expect(try revoke(["keyId": .string(Data(installs[0].device.keyID).base64URL)]).status == 200)
    #expect(try revoke(["account": .string("bo")]).json["revoked"]?.items?.count == 2)
    #expect(try revoke(["keyId": .string(installs[3].keyID), "account": .string("bo")]).status == 404)
    #expect(try revoke(["account": .string("")]).status == 400)
    #expect(
      try installs.map { try other.judge($0.question()) } == [
        "401 invalid", "401 invalid", "401 invalid", "200 verified",
      ])
    #expect(try other.send(installs[0].tokenRequest(on: other)).verdict == "403 rejected")
  }
}
