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

/// The routes for a backend in another language.
@Suite struct BackendTests {
  private static let payment = LabRequest("POST", "/pay?to=a%20b", body: Array("7 coins".utf8))

  private func question(about request: LabRequest, account: String = "ann", purpose: String = "payment") -> LabRequest {
    LabRequest(
      post: "/v1/verify",
      [
        "method": .string(request.method), "path": .string(request.target),
        "bodySha256": .string(sha256(request.body).base64),
        "keyId": .stringOrNull(request.headers["X-Attest-Key-Id"]),
        "challenge": .stringOrNull(request.headers["X-Attest-Challenge"]),
        "assertion": .stringOrNull(request.headers["X-Attest-Assertion"]), "purpose": .string(purpose),
        "account": .string(account),
      ])
  }

  private func signed(by install: LabInstall, account: String = "ann", age: Int = 0) throws -> LabRequest {
    let time = Int(Date().timeIntervalSince1970) - age
    let nonce = UUID().uuidString
    let hash = sha256(Self.payment.body).base64
    let raw = try install.signingKey.rawSignature(
      of: Array("POST\n\(Self.payment.target)\n\(time)\n\(nonce)\n\(hash)".utf8))
    return LabRequest(
      post: "/v1/verify-signature",
      [
        "method": .string("POST"), "path": .string(Self.payment.target), "bodySha256": .string(hash),
        "keyId": .string(install.thumbprint), "timestamp": .string(time), "nonce": .string(nonce),
        "signature": .stringOrNull(ECDSASignature.der(fromRaw: raw)?.base64), "account": .string(account),
      ])
  }

  @Test(arguments: Store.allCases)
  func anAssertionOverABodyPassesOnce(store: Store) throws {
    let server = try deploy(store).start()
    let install = try LabInstall(on: server, account: "ann")
    let request = try install.asserted(Self.payment, purpose: "payment", on: server)
    var altered = request
    altered.body = Array("700 coins".utf8)
    let questions = [
      question(about: altered), question(about: request, account: "bo"), question(about: request, purpose: "refund"),
      question(about: request, account: "ann\0"), question(about: request), question(about: request),
    ]
    #expect(
      try questions.map(server.judge) == [
        "403 signature", "403 unknown-key", "403 challenge", "400 malformed", "200", "403 counter",
      ])
    _ = try server.ask(LabRequest(post: "/v1/revocations", ["account": .string("ann")]))
    #expect(
      try server.judge(question(about: install.asserted(Self.payment, purpose: "payment", on: server))) == "403 revoked"
    )
  }

  @Test func aBackendIsToldTheTruthAndWhetherToActOnIt() throws {
    for (mode, isEnforced) in [("observe", false), ("enforce", true)] {
      let server = try deploy().start("--mode", mode)
      let response = try server.ask(signed(by: LabInstall(server.deployment.authority)))
      #expect(response.status == 403)
      #expect(response.json["enforced"]?.bool == isEnforced)
    }
  }

  @Test(arguments: Store.allCases)
  func aSignedRequestPassesOnceForARegisteredKey(store: Store) throws {
    let server = try deploy(store).start()
    let install = try LabInstall(on: server, account: "ann")
    let request = try signed(by: install)
    #expect(try server.ask(request).text("keyId") == install.keyID)
    let refused = try [request, signed(by: install, account: "bo"), signed(by: install, age: 400)]
    #expect(try refused.map(server.judge) == ["403 replay", "403 unknown-key", "403 time"])
    _ = try server.ask(LabRequest(post: "/v1/revocations", ["keyId": .string(install.keyID)]))
    #expect(try server.judge(signed(by: install)) == "403 revoked")
  }

  @Test func aSealedBodyIsOpenedAndItsReplySealed() throws {
    let deployment = try deploy()
    let key = try LabKey()
    try deployment.workspace.write("sealing.pem", key.privatePEM)
    let server = try deployment.start("--sealing-key", "k1=sealing.pem")
    let covered = SealedBody.associatedData(method: "POST", path: "/pay")
    let seal = try LabSeal(
      Array("card 4242".utf8), to: #require(P256Point(subjectPublicKeyInfo: key.publicDER)), info: SealedBody.info,
      associatedData: covered)
    let body = try WireJSON.encode(
      SealedBody.Request(kid: "k1", enc: Data(seal.encapsulatedKey), ciphertext: Data(seal.ciphertext)))
    func call(_ route: String, path: String = "/pay") -> LabRequest {
      LabRequest(
        post: route,
        [
          "method": .string("POST"), "path": .string(path), "body": .string(body.base64),
          "reply": .string("paid".utf8.base64),
        ])
    }
    #expect(try server.ask(call("/v1/unseal")).text("body") == "card 4242".utf8.base64)
    #expect(try server.ask(call("/v1/unseal", path: "/refund")).verdict == "403 decryption")
    let reply = try WireJSON.decode(SealedBody.Reply.self, from: Data(server.ask(call("/v1/seal-reply")).body))
    let opened = try LabSeal.openAESGCM(
      Array(reply.ciphertext), key: seal.export(context: SealedBody.replyContext, length: 32),
      nonce: Array(reply.nonce),
      associatedData: covered)
    #expect(opened.text == "paid")
    #expect(try deployment.start().ask(call("/v1/unseal")).verdict == "404 off")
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
