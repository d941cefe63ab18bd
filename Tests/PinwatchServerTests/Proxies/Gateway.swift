import PinwatchLab

/// A sample config at work: the proxy, one instance of the server, and the team's own programs.
struct Gateway {
  let server: LabServer
  let shop: LabShop
  let proxy: LabProxy

  init(_ kind: LabProxy.Kind, on deployment: LabDeployment? = nil, variables: [String: String] = [:]) throws {
    server = try (deployment ?? deploy()).start(variables: kind.serverVariables.merging(variables) { _, own in own })
    shop = try LabShop(asking: server)
    proxy = try LabProxy(kind, before: server, shop: shop, repository: repository)
  }

  /// An install that has enrolled and got a token through the proxy. With no account, it is a visitor's.
  func install(for account: String? = "alice") throws -> LabInstall {
    let install = try LabInstall(server.deployment.authority)
    install.headers["Authorization"] = account.map(LabShop.session)
    let enrolled = try proxy.send(install.enrolment(on: proxy))
    guard enrolled.status == 201 else { throw LabError("enrolment failed: \(enrolled)") }
    try install.renewToken(on: proxy)
    return install
  }

  func status(of request: LabRequest) throws -> Int { try proxy.send(request).status }

  /// Every copy of the headers that say who is calling, in the last request that reached the API.
  var lastIdentity: [String: [String]] {
    let names = [
      "X-Account", "X-Real-IP", "X-Attest-Status", "X-Attest-Key-Id", "X-Attest-Account", "X-Attest-Risk",
    ]
    let values = names.map { name in (name, shop.api.requests.last?.values(of: name).filter { !$0.isEmpty } ?? []) }
    return Dictionary(uniqueKeysWithValues: values.filter { !$0.1.isEmpty })
  }
}

extension LabInstall {
  /// A request to the API, with the token and a new proof.
  func call(_ method: String = "GET", _ target: String = "/orders", body: [UInt8] = []) throws -> LabRequest {
    try LabRequest(method, target, headers: headers, body: body)
      .with(["X-App-Token": token, "DPoP": proof(method, "https://\(LabProxy.host)\(target)")])
  }
}
