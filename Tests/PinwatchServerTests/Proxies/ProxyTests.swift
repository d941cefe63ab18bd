import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The sample configs, in the real proxies.
struct ProxyTests {
  typealias Kind = LabProxy.Kind

  /// Someone with no way to install Traefik can leave it out.
  private static let kinds = ProcessInfo.processInfo.environment["WITHOUT_TRAEFIK"] == nil ? Kind.allCases : [.nginx]
  private static let forged: [String: String?] = [
    "X-Account": "forged", "x-real-ip": "forged", "X-Attest-Status": "forged", "X-Attest-Key-Id": "forged",
    "X-Attest-Account": "forged", "X-Attest-Risk": "forged", "X_Account": "forged", "X-Attest_Status": "forged",
    "X_Attest_Key_Id": "forged", "X_Real_IP": "forged",
  ]

  private static func identity(of install: LabInstall) -> [String: [String]] {
    [
      "X-Account": ["alice"], "X-Real-IP": ["127.0.0.1"], "X-Attest-Status": ["verified"],
      "X-Attest-Key-Id": [install.keyID], "X-Attest-Account": ["alice"],
    ]
  }

  @Test(arguments: kinds)
  func aGoodRequestReachesTheAPIWithItsIdentityAndItsBody(kind: Kind) throws {
    let gateway = try Gateway(kind)
    let install = try gateway.install()
    #expect(try gateway.proxy.send(install.call()).body.text == "the orders of 'alice', whose app is verified")
    #expect(gateway.lastIdentity == Self.identity(of: install))

    let body = (0..<200_000).map { UInt8(truncatingIfNeeded: $0) }
    #expect(try gateway.status(of: install.call("POST", body: body)) == 200)
    #expect(gateway.shop.api.requests.last.map { $0.method == "POST" && $0.body == body } == true)
    #expect(try gateway.status(of: install.call("GET", "/broken")) == 500)
    #expect(try gateway.proxy.send(gateway.install(for: nil).call()).body.text.hasSuffix("'', whose app is verified"))
  }

  @Test(arguments: kinds)
  func onlyThePublicRoutesLeadToTheServer(kind: Kind) throws {
    let gateway = try Gateway(kind)
    #expect(try gateway.proxy.send(LabRequest("GET", "/.well-known/jwks.json")).json["keys"] != nil)
    let install = try gateway.install()
    let id = install.keyID.replacing("+", with: "-").replacing("/", with: "_").replacing("=", with: "")
    let question = LabRequest("GET", "/v1/keys/\(id)", headers: install.headers)
    #expect(try gateway.status(of: question) == 200)
    #expect(try gateway.status(of: question.with(["Authorization": nil, "X-Account": "alice"])) == 404)
    for path in ["/metrics", "/status", "/v1/auth", "/v1/verify", "/account", "/v1/keys/../../metrics"] {
      #expect(try gateway.status(of: LabRequest("GET", path)) == 401, "\(path)")
    }
    #expect(try [401, 404].contains(gateway.status(of: LabRequest("GET", "/_pinwatch/auth"))))
    #expect(gateway.shop.api.requests.isEmpty)
  }

  @Test(arguments: kinds)
  func aProofWorksOnceAcrossInstancesAndRestarts(kind: Kind) throws {
    let ports = try ["LISTEN", "INTERNAL_LISTEN"].map { ($0, "127.0.0.1:\(try Workspace.freePort())") }
    let addresses = Dictionary(uniqueKeysWithValues: ports)
    let first = try Gateway(kind, variables: addresses)
    let second = try Gateway(kind, on: first.server.deployment)
    let install = try first.install()
    let request = try install.call()
    #expect(try [first, first, second].map { try $0.status(of: request) } == [200, 401, 401])
    #expect(try second.server.authRefusals("proof-replay") == 1)

    first.server.child.kill()
    #expect(try first.status(of: install.call()) == 503)
    #expect(try first.status(of: LabRequest(post: "/v1/challenges", ["purpose": .string("token")])) == 503)
    #expect(try first.status(of: LabRequest("GET", "/.well-known/jwks.json")) == 503)
    let restarted = try first.server.deployment.start(variables: kind.serverVariables.merging(addresses) { $1 })
    #expect(try [request, install.call()].map(first.status) == [401, 200])
    #expect(try restarted.authRefusals("proof-replay") == 1)
    #expect(first.shop.api.requests.count == 2 && second.shop.api.requests.isEmpty)
  }

  @Test(arguments: kinds)
  func aStolenTokenIsRefusedWithTheServersDemand(kind: Kind) throws {
    let gateway = try Gateway(kind)
    let (victim, thief) = try (gateway.install(), gateway.install(for: "mallory"))
    thief.token = victim.token
    let attempts = try [
      (victim.call().with(["X-App-Token": nil]), ""),
      (victim.call().with(["DPoP": nil]), #", error="invalid_dpop_proof""#),
      (thief.call().with(victim.headers), #", error="invalid_dpop_proof""#),
      (victim.call().with(thief.headers).with(["X-Account": "alice"]), #", error="invalid_token""#),
      (victim.call().with(["Authorization": nil, "X-Account": "alice"]), #", error="invalid_token""#),
    ]
    for (request, error) in attempts {
      let response = try gateway.proxy.send(request)
      #expect(response.status == 401 && response.headers["www-authenticate"] == #"DPoP algs="ES256""# + error)
    }
    #expect(try gateway.status(of: victim.call().with(["Authorization": "Bearer guessed"])) == 401)
    #expect(gateway.shop.api.requests.isEmpty)
  }

  @Test(arguments: kinds)
  func aClientsOwnHeadersCountForNothing(kind: Kind) throws {
    let gateway = try Gateway(kind)
    let install = try gateway.install()
    let hopByHop = ["Connection": "X-Attest-Status, X-Attest-Account, X-Account"]
    #expect(try gateway.status(of: install.call().with(Self.forged).with(hopByHop)) == 200)
    #expect(gateway.lastIdentity == Self.identity(of: install))

    let payment = try install.asserted(LabRequest("POST", "/payments"), purpose: "payment", on: gateway.proxy)
    _ = try gateway.status(
      of: payment.with(Self.forged).with(["Authorization": nil, "X-Attest-Key-Id": install.keyID]))
    #expect(gateway.lastIdentity == ["X-Real-IP": ["127.0.0.1"], "X-Attest-Key-Id": [install.keyID]])
    let seen = (gateway.shop.api.requests + gateway.shop.signIn.requests).flatMap(\.headers)
    #expect(seen.filter { $0.contains("forged") } == [])

    var elsewhere = try install.call().with([
      "X-Original-Method": "GET", "X-Original-URL": "https://\(LabProxy.host)/orders", "X-Forwarded-Method": "GET",
      "X-Forwarded-Uri": "/orders", "X-Forwarded-Host": LabProxy.host, "X-Forwarded-Proto": "https",
    ])
    for (method, target, status) in [("DELETE", "/orders", 401), ("GET", "/admin", 401), ("GET", "/orders", 200)] {
      (elsewhere.method, elsewhere.target) = (method, target)
      #expect(try gateway.status(of: elsewhere) == status)
    }
  }

  @Test(arguments: kinds)
  func aClientCannotChooseItsAddress(kind: Kind) throws {
    let gateway = try Gateway(kind, variables: ["ADDRESS_LIMIT": "1"])
    // Wherever a minute ends among them, two of the three share one.
    let answers = try (1...3).map { number in
      let headers = ["X-Real-IP": "192.0.2.\(number)", "X-Forwarded-For": "192.0.2.\(number)"]
      return try gateway.proxy.send(LabRequest(post: "/v1/challenges", ["purpose": .string("enrol")], headers: headers))
    }
    #expect(answers.first?.status == 200)
    #expect(answers.contains { $0.verdict == "429 retry-later" && $0.headers["retry-after"] != nil })
  }

  @Test(arguments: kinds)
  func oddTargetsArriveAsTheyWereSentAndNoneSlipsPastTheCheck(kind: Kind) throws {
    let gateway = try Gateway(kind)
    let install = try gateway.install()
    for target in ["/", "/orders/", "/caf%C3%A9/a%20b", "/a%2Fb", "/a;v=1", "/a%3Fb", "/a?b=%2F&c=?/../d&e=+"] {
      #expect(try gateway.status(of: install.call("GET", target)) == 200, "\(target)")
      #expect(gateway.shop.api.requests.last?.target == target)
    }
    let count = gateway.shop.api.requests.count
    let disguises = [
      "/payments/../orders", "/payments/%2e%2e/orders", "/payments/..;/orders", "/payments/..%2Forders",
      "/payments%2F..%2Forders", "/payments/..%5Corders", "/paymentsx", "/orders?/payments", "/orders%2F..%2Fpayments",
      "/v1/pins/../../orders", "/v1/tokens/../../orders",
    ]
    for target in disguises { #expect(try gateway.status(of: LabRequest("GET", target)) == 401, "\(target)") }
    #expect(gateway.shop.api.requests.count == count)
    // nginx guards this, and Traefik hands it on as /payments.
    _ = try gateway.status(of: LabRequest("GET", "/orders/../payments"))
    #expect(gateway.shop.api.requests.dropFirst(count).map(\.target) == (kind == .nginx ? [] : ["/payments"]))
  }

  @Test(arguments: kinds)
  func theAPIVerifiesAnAssertedRequestItself(kind: Kind) throws {
    let gateway = try Gateway(kind)
    let install = try gateway.install()
    let draft = LabRequest("POST", "/payments/7?note=a%20b", body: Array("pay 5".utf8))
    var changed = try install.asserted(draft, purpose: "payment", on: gateway.proxy)
    changed.body = Array("pay 500".utf8)
    let payment = try install.asserted(draft, purpose: "payment", on: gateway.proxy)
    #expect(try [changed, payment, payment].map(gateway.status) == [403, 200, 403])
  }

  @Test(arguments: kinds)
  func observingLetsAllThroughAndTellsTheAPITheTruth(kind: Kind) throws {
    let gateway = try Gateway(kind, variables: ["MODE": "observe"])
    let request = try gateway.install().call().with(Self.forged)
    #expect(try gateway.status(of: request) == 200)
    let bare = request.with(["X-App-Token": nil])
    for (request, status) in [
      (request, "invalid"), (bare, "missing"), (bare.with(["X-Attest-Unsupported": "1"]), "unsupported"),
    ] {
      #expect(try gateway.status(of: request) == 200)
      #expect(
        gateway.lastIdentity == ["X-Account": ["alice"], "X-Real-IP": ["127.0.0.1"], "X-Attest-Status": [status]])
    }
  }

  @Test(arguments: kinds)
  func whileSignInFailsOnlyWhatNeedsNoAccountIsServed(kind: Kind) throws {
    let gateway = try Gateway(kind)
    let statuses = try ["/orders", "/payments", "/v1/keys/abc", "/.well-known/jwks.json"].map {
      try gateway.status(of: LabRequest("GET", $0, headers: ["Authorization": LabShop.failingSession]))
    }
    #expect(statuses == [503, 503, 503, 200])
    #expect(gateway.shop.api.requests.isEmpty)
  }

  @Test(arguments: kinds)
  func whileTheStoreIsDownTheAnswerIs503(kind: Kind) throws {
    let deployment = try deploy(.postgres)
    let gateway = try Gateway(kind, on: deployment)
    let install = try gateway.install()
    let requests = try [install.call(), install.call("POST", body: [1]), install.tokenRequest(on: gateway.proxy)]
    try deployment.postgres?.crash()
    for response in try requests.map(gateway.proxy.send) {
      #expect(response.verdict == "503 retry-later" && response.headers["retry-after"] != nil)
    }
    #expect(gateway.shop.api.requests.isEmpty)
    try deployment.postgres?.start()
    #expect(try requests.map(gateway.status) == [200, 200, 200])
  }
}
