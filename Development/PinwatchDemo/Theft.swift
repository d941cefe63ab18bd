import Foundation
import PinwatchClient
import PinwatchFormats
import PinwatchLab
import PinwatchSimulation
import PinwatchSupport

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The server's story: an app gets through nginx to an API, and a script that has stolen its token does not.
struct Theft {
  private static let api: String = "https://\(LabProxy.host)"
  private static let session: String = LabShop.session(of: "alice")

  private let phone: SimulatedPhone
  private let server: LabServer
  private let shop: LabShop
  private let proxy: LabProxy
  private let app: AttestClient

  init(binary: String, repository: String) throws {
    phone = try SimulatedPhone()
    server = try LabDeployment(binary: binary, authority: phone.apple.authority)
      .start(variables: LabProxy.Kind.nginx.serverVariables)
    shop = try LabShop(asking: server)
    proxy = try LabProxy(.nginx, before: server, shop: shop, repository: repository)
    phone.internet.serve(through: proxy)
    phone.internet.meddle { request, deliver in
      let reply = try await deliver(request)
      print("app: \(request.httpMethod ?? "GET") \(request.url?.path() ?? "") -> \(reply.response.statusCode)")
      return reply
    }
    var options = AttestClient.Options()
    options.authorize = { $0.setValue(Self.session, forHTTPHeaderField: "Authorization") }
    app = AttestClient(
      server: try URL(checking: Self.api), account: "alice", pinning: nil, options: options, on: phone.launch())
  }

  func tell() async throws {
    // A server stops when it is released, which an optimised build may do right after its last use.
    defer { withExtendedLifetime(self) {} }
    print("pinwatch-server, an API and nginx with docs/server/nginx.conf are listening on loopback.")
    print("The app runs on a simulated phone, whose App Attest keys come from a lab authority.")
    print("\n# Alice has signed in. Her app enrols its key.")
    try await app.enrol()
    try await callAPI("It gets a token that is bound to the phone, and calls the API.")

    guard let overheard = phone.internet.requests.last, let token = overheard.value(forHTTPHeaderField: "X-App-Token"),
      let proof = overheard.value(forHTTPHeaderField: "DPoP")
    else { throw LabError("the app sent no token or no proof") }
    let thief = try LabInstall(phone.apple.authority)
    thief.token = token
    try steal("A script has stolen her session, and tries that alone.", [:], refusedAs: "missing")
    try steal("It has stolen the token too.", ["X-App-Token": token], refusedAs: "proof")
    try steal("It adds the proof that it overheard.", ["X-App-Token": token, "DPoP": proof], refusedAs: "proof-replay")
    try steal(
      "It signs a new proof, but the token's key never left the phone.",
      ["X-App-Token": token, "DPoP": thief.proof("GET", "\(Self.api)/orders")], refusedAs: "proof-key")

    try await callAPI("The app carries on with the same token.")
    guard shop.api.requests.count == 2 else { throw LabError("the API got \(shop.api.requests.count) requests, not 2") }
    print("\nThe API saw the app's two requests, and none of the script's.")
  }

  private func callAPI(_ caption: String) async throws {
    print("\n# \(caption)")
    let (body, response) = try await app.data(for: URLRequest(url: URL(checking: "\(Self.api)/orders")))
    print("api: \(body.text)")
    guard response.statusCode == 200, body.text == "the orders of 'alice', whose app is verified" else {
      throw LabError("the API should have known Alice's app")
    }
  }

  private func steal(_ caption: String, _ loot: KeyValuePairs<String, String>, refusedAs reason: String) throws {
    let headers = [("Authorization", Self.session)] + loot.map { ($0.key, $0.value) }
    let shown = headers.map { "-H '\($0): \($1.count > 24 ? $1.prefix(12) + "…" : $1)'" }
    print("\n# \(caption)\n$ curl \(shown.joined(separator: " ")) \(Self.api)/orders")
    let earlierCount = refusals.count
    let response = try proxy.send(LabRequest("GET", "/orders", headers: Dictionary(uniqueKeysWithValues: headers)))
    print("\(response.status), WWW-Authenticate: \(response.headers["www-authenticate"] ?? "")")
    guard response.status == 401 else { throw LabError("the script should have got 401") }
    let logged = try LabServer.poll("the server to log it") { refusals.dropFirst(earlierCount).first }
    print("server's log: \(logged["message"]?.string ?? "") [\(logged["reason"]?.string ?? "")]")
    guard logged["reason"]?.string == reason else { throw LabError("the reason should have been \(reason)") }
  }

  private var refusals: [DocumentValue] { server.events.filter { $0["route"]?.string == "/v1/auth" } }
}
