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

/// Holds docs/server/openapi.json to the routes in the code, and to what a running server takes and gives.
@Suite struct OpenAPITests {
  private struct Operation {
    let method: String
    let path: String
    let definition: DocumentValue

    var name: String { "\(method) \(path.prefix { $0 != "{" })" }
    var listeners: [String] { definition["tags"]?.items?.compactMap(\.string) ?? [] }
  }

  private let document: DocumentValue
  private let operations: [Operation]

  init() throws {
    let file = "\(repository)/docs/server/openapi.json"
    document = try JSONReader.read(Files.read(file, limit: .max), file: file)
    operations = (document["paths"]?.members ?? []).flatMap { path in
      (path.node.members ?? []).map { Operation(method: $0.key.uppercased(), path: path.key, definition: $0.node) }
    }
  }

  @Test func itNamesEveryRouteOnItsListenerAndWhetherThatNeedsTheToken() throws {
    let source = try Files.read("\(repository)/Sources/PinwatchService/Routing/Service.swift", limit: .max).text
    let tables = source.split(separator: "var internalRoutes")
    let inCode = zip(["public", "internal"], tables).flatMap { listener, table in
      table.matches(of: /Route\((?:nil|"(\w+)"), "([^"]+)"(, needsToken)?/).filter { $0.2 != "/v1/auth/" }
        .map { "\(listener) \($0.1 ?? "GET") \($0.2) \($0.3 != nil)" }
    }
    let documented = operations.flatMap { operation in
      operation.listeners.map { "\($0) \(operation.name) \(operation.definition["security"] != nil)" }
    }
    #expect(inCode.count > 20)
    #expect(inCode.sorted() == documented.sorted())
  }

  @Test func everyOperationTakesAndGivesWhatItSays() throws {
    let deployment = try deploy()
    var cases: [(schema: DocumentValue, value: DocumentValue)] = []
    var succeeded: Set<String> = []
    for (request, response) in try exchanges(with: deployment) {
      let operation = try #require(
        operations.first {
          "\(request.method) \(request.target)".hasPrefix($0.name)
            && ($0.path == request.target || $0.path.contains("{"))
        })
      let answer = resolve(
        try #require(operation.definition["responses"]?["\(response.status)"], "\(operation.name): \(response)"))
      for header in answer["headers"]?.members ?? [] {
        #expect(response.headers[header.key.lowercased()] != nil, "\(operation.name): \(header.key)")
      }
      let content = answer["content"]?.members?.first
      #expect(
        content?.key
          == (response.body.isEmpty ? nil : response.headers["content-type"]?.prefix { $0 != ";" }.description))
      if let schema = answer["content"]?["application/json"]?["schema"] {
        cases.append((schema, response.json))
        #expect(
          response.json.members?.map(\.key).filter { resolve(schema)["properties"]?[$0] == nil } == [],
          "\(operation.name)")
      }
      guard response.status < 300 else { continue }
      succeeded.insert(operation.name)
      if let schema = operation.definition["requestBody"]?["content"]?["application/json"]?["schema"] {
        cases.append((schema, try JSONReader.read(request.body, file: operation.name)))
      }
    }
    #expect(succeeded == Set(operations.map(\.name)))
    #expect(try validate(cases, in: deployment.workspace) == "")
    #expect(
      try validate(Array(zip(cases.map(\.schema), cases.map(\.value).reversed())), in: deployment.workspace) != "")
  }

  private func resolve(_ node: DocumentValue) -> DocumentValue {
    guard let pointer = node["$ref"]?.string else { return node }
    return pointer.split(separator: "/").dropFirst().reduce(document) { $0[String($1)] ?? .null }
  }

  /// Has an outside validator judge each value by its schema, and gives its complaints.
  private func validate(_ cases: [(schema: DocumentValue, value: DocumentValue)], in folder: Workspace) throws -> String
  {
    let schema = DocumentValue.object([
      "$schema": .string("https://json-schema.org/draft/2020-12/schema"), "prefixItems": .array(cases.map(\.schema)),
      "components": document["components"],
    ])
    try folder.write("schema.json", schema.json)
    try folder.write("values.json", DocumentValue.array(cases.map(\.value)).json)
    let script = """
      if command -v check-jsonschema; then check-jsonschema --schemafile schema.json values.json
      else jsonschema -i values.json schema.json; fi
      """
    let outcome = try folder.run(["sh", "-c", script])
    return outcome.status == 0 ? "" : "\(outcome.status): \(outcome.output)\(outcome.errors)"
  }

  /// A success of every operation, and a refusal of every kind.
  private func exchanges(with deployment: LabDeployment) throws -> [(LabRequest, LabResponse)] {
    let apple = try LabApple(authority: deployment.authority)
    let site = try HTTPServer(apple.answer)
    defer { withExtendedLifetime(site) {} }
    let (reports, sealing) = try (ReportFixture(in: deployment), SealingFixture(in: deployment))
    try deployment.workspace.write("apple.p8", apple.privateKeyPEM)
    try deployment.workspace.write("updates/test.example.shop.jws", "a.b.c")
    let server = try deployment.start(
      "--apple-key-file", "apple.p8", "--apple-key-id", apple.keyID, "--apple-url", site.url, "--updates", "updates",
      "--sealing-key", SealingFixture.setting, "--account-limit", "5")
    let install = try LabInstall(deployment.authority, account: "ann")
    var exchanges: [(LabRequest, LabResponse)] = []
    func send(_ requests: LabRequest...) throws { exchanges += try requests.map { ($0, try server.send($0)) } }
    func ask(_ requests: LabRequest...) throws { exchanges += try requests.map { ($0, try server.ask($0)) } }

    let enrolment = try install.enrolment(on: server)
    let keyStatus = LabRequest("GET", "/v1/keys/\(Data(install.device.keyID).base64URL)", headers: install.headers)
    try send(keyStatus, enrolment, enrolment, keyStatus, install.tokenRequest(on: server))
    try install.renewToken(on: server)
    let question = try install.question()
    try ask(question, question, .verifying(install.asserted(.payment, purpose: "payment", on: server)))
    try ask(.verifyingSignature(by: install), .verifyingSignature(by: install, account: "bo"))
    let challenge = LabRequest(post: "/v1/challenges", ["purpose": .string("token")], headers: install.headers)
    try send(challenge, challenge, LabRequest("POST", "/v1/challenges"), reports.report(reports.stalePins))
    try send(LabRequest("POST", "/v1/reports", headers: ["Content-Length": "70000"]))
    for path in ["/.well-known/jwks.json", "/v1/pins/test.example.shop", "/healthz"] {
      try send(LabRequest("GET", path))
    }
    for path in ["/v1/report-groups", "/status", "/metrics"] { try ask(LabRequest("GET", path)) }
    try ask(sealing.call("/v1/unseal"), sealing.call("/v1/seal-reply"), LabRequest(post: "/v1/token-keys", [:]))
    for action in ["query", "update", "query", "validate"] {
      try ask(
        LabRequest(
          post: "/v1/devicecheck/\(action)",
          ["deviceToken": .string("AQID"), "bit0": .bool(true), "bit1": .bool(false)]))
    }
    let transaction = try deployment.authority.appTransaction()
    try ask(
      LabRequest(
        post: "/v1/app-transactions",
        ["jws": .string(transaction), "appAppleId": .number(LabAppTransaction.appAppleID)]))
    let revocation = LabRequest(post: "/v1/revocations", ["account": .string("ann")])
    try ask(revocation.with(["Authorization": "Bearer wrong"]), revocation)
    try deployment.workspace.run(["rm", deployment.store])
    try send(LabRequest("GET", "/healthz"))
    #expect(Set(exchanges.map(\.1.status)) == [200, 201, 204, 400, 401, 403, 404, 409, 413, 429, 503])
    return exchanges
  }
}
