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

@Suite struct TokenTests {
  private func keyIDs(of server: LabServer) throws -> [String] {
    try server.send(LabRequest("GET", "/.well-known/jwks.json")).json["keys"]?.items?.compactMap { $0["kid"]?.string }
      ?? []
  }

  @Test(.enabled(if: Files.exists("/usr/lib/python3/dist-packages/jwt"), "Debian's PyJWT is not installed"))
  func pyJWTVerifiesATokenByTheJWKS() throws {
    let server = try deploy().start("--issuer", "https://attest.example.test")
    let install = try LabInstall(on: server, account: "ann")
    let script = """
      import json, sys, jwt
      url, token, app = sys.argv[1:]
      key = jwt.PyJWKClient(url).get_signing_key_from_jwt(token).key
      print(json.dumps(jwt.decode(token, key, ["ES256"], audience=app, issuer="https://attest.example.test")))
      """
    let url = "http://127.0.0.1:\(server.publicPort)/.well-known/jwks.json"
    let outcome = try server.deployment.workspace.run([
      "/usr/bin/python3", "-c", script, url, install.token, LabDevice.appID,
    ])
    let claims = try JSONReader.read(Array(outcome.output.utf8), file: outcome.errors)
    #expect(claims["sub"]?.string == Data(install.device.keyID).base64URL)
    #expect(claims["cnf"]?["jkt"]?.string == install.thumbprint)
    #expect(claims["account"]?.string == "ann")
    #expect(claims["exp"]?.integer == claims["iat"]?.integer.map { $0 + 600 })
  }

  @Test(arguments: Store.allCases)
  func eachRefusalTellsTheAppWhatToDo(store: Store) throws {
    let server = try deploy(store).start()
    let install = try LabInstall(on: server, account: "ann")
    func verdict(_ request: LabRequest) throws -> String { try server.send(request).verdict }
    let (earlier, later) = try (install.tokenRequest(on: server), install.tokenRequest(on: server))
    #expect(try [later, later, earlier].map(verdict) == ["200", "409 stale", "409 stale"])

    var altered = try install.tokenRequest(on: server)
    #expect(try verdict(altered.with(["X-Account": "bo"])) == "409 unknown-key")
    #expect(try verdict(altered.with(["X-Attest-Assertion": "!"])) == "400 malformed")
    altered.body.append(0x20)
    #expect(try verdict(altered) == "403 rejected")

    let plain = LabRequest(post: "/v1/tokens", ["jkt": .string(install.thumbprint)])
    #expect(try verdict(install.asserted(plain, purpose: "payment", on: server)) == "409 stale")
    #expect(try verdict(install.asserted(plain, purpose: "token", on: server)) == "200")
    let otherKey = try LabInstall(server.deployment.authority).jwk
    let mismatched = LabRequest(post: "/v1/tokens", ["jkt": .string(install.thumbprint), "jwk": otherKey])
    #expect(try verdict(install.asserted(mismatched, purpose: "token", on: server)) == "400 malformed")
  }

  @Test func anAssertionCoversThePathBeforeTheProxyCutIt() throws {
    let deployment = try deploy()
    let install = try LabInstall(on: deployment.start())
    let server = try deployment.start("--path-prefix", "/attest/")
    let plain = LabRequest(post: "/attest/v1/tokens", ["jkt": .string(install.thumbprint)])
    var cut = try install.asserted(plain, purpose: "token", on: server)
    cut.target = "/v1/tokens"
    #expect(try server.send(cut).status == 200)
  }

  @Test(arguments: Store.allCases)
  func aRotationFailsNoRequestOnAnyInstance(store: Store) throws {
    let deployment = try deploy(store)
    let (server, other) = try (deployment.start(), deployment.start())
    var installs: [LabInstall] = []
    for _ in 0..<4 {
      installs.append(try LabInstall(on: server))
      #expect(try installs.allSatisfy { try other.judge($0.question()) == "200 verified" })
      #expect(try server.ask(LabRequest(post: "/v1/token-keys", ["delay": .number(0)])).status == 201)
    }
    #expect(Set(installs.map { $0.token.prefix { $0 != "." } }).count == 4)
    #expect(try keyIDs(of: server).count == 5)

    // A key with the usual delay is published, and does not sign yet.
    let signing = try LabInstall(on: server).token.prefix { $0 != "." }
    let next = try server.ask(LabRequest("POST", "/v1/token-keys")).text("kid")
    try LabServer.poll("the other instance to publish it") { try keyIDs(of: other).contains(next) ? true : nil }
    #expect(try LabInstall(on: other).token.hasPrefix(signing))
  }

  @Test func droppingALeakedKeyEndsEvenTheTokensThatAreRemembered() throws {
    let server = try deploy().start()
    let install = try LabInstall(on: server)
    #expect(try server.judge(install.question()) == "200 verified")
    let new = try server.ask(LabRequest(post: "/v1/token-keys", ["dropOthers": .bool(true)])).text("kid")
    try LabServer.poll("the old key to go") { try keyIDs(of: server) == [new] ? true : nil }
    #expect(try server.judge(install.question()) == "401 invalid")
    try install.renewToken(on: server)
    #expect(try server.judge(install.question()) == "200 verified")
  }
}
