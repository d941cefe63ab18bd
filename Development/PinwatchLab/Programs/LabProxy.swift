import PinwatchSupport

/// Something that takes the requests that an app makes to `pinwatch-server`.
package protocol LabEndpoint {
  func send(_ request: LabRequest) throws -> LabResponse
}

extension LabServer: LabEndpoint {}

/// A real proxy that runs a sample config from docs/server, with nothing changed but its ports and paths.
package final class LabProxy: LabEndpoint, @unchecked Sendable {
  package enum Kind: String, CaseIterable, Sendable {
    case nginx, traefik

    /// What the top of its sample says to start the server with.
    package var serverVariables: [String: String] {
      ["BEHIND": rawValue, "ACCOUNT_HEADER": "X-Account", "ADDRESS_HEADER": "X-Real-IP"]
    }
  }

  package static let host: String = "api.example.com"

  package let root: LabCertificate
  package let tlsPort: UInt16
  /// nginx serves plain HTTP here. Traefik uses it to ask its questions.
  package let plainPort: UInt16
  package let workspace: Workspace
  private let child: Workspace.Child

  /// The start of a command that sends one request to the proxy, and to nowhere else.
  package var curl: [String] {
    [
      "curl", "--disable", "--silent", "--show-error", "--include", "--http1.1", "--noproxy", "*", "--cacert",
      workspace.path(of: "root.pem"), "--connect-to", "::127.0.0.1:\(tlsPort)",
    ]
  }

  /// - Parameter repository: The folder that holds Package.swift.
  package init(_ kind: Kind, before server: LabServer, shop: LabShop, repository: String) throws {
    let workspace = try Workspace()
    self.workspace = workspace
    root = try .root("Harbour Root")
    let leaf = try root.server(Self.host)
    try workspace.write("root.pem", root.pem)
    try workspace.write("chain.pem", leaf.pem)
    try workspace.write("key.pem", leaf.key.privatePEM)
    let plainPort = try Workspace.freePort()
    self.plainPort = plainPort
    let ports = [8080: server.publicPort, 8081: server.internalPort, 3000: shop.api.port, 3001: shop.signIn.port]
    var changes = ports.map { ("127.0.0.1:\($0)", "127.0.0.1:\($1)") } + [("/etc/ssl/api", workspace.path)]
    (child, tlsPort) = try workspace.startServer { port in
      switch kind {
      case .nginx:
        changes += [("listen 443", "listen 127.0.0.1:\(port)"), ("127.0.0.1:8000", "127.0.0.1:\(plainPort)")]
        try Self.copy("nginx.conf", from: repository, to: workspace, changing: changes)
        return try Self.prepareNginx(in: workspace)
      case .traefik:
        changes += [
          ("\":443\"", "\"127.0.0.1:\(port)\""), ("127.0.0.1:8082", "127.0.0.1:\(plainPort)"),
          ("/etc/traefik", workspace.path),
        ]
        try Self.copy("traefik.yml", from: repository, to: workspace, changing: changes)
        return [try Self.findTraefik(from: workspace, repository: repository), "--configFile=traefik.yml"]
      }
    }
    // Traefik listens before it has read its routes and its certificate.
    let probe = LabRequest("POST", "/v1/challenges", headers: ["Authorization": "Bearer nobody"])
    try LabServer.poll("\(kind) to have its routes") { (try? send(probe))?.status == 401 ? true : nil }
  }

  /// Over TLS, with its target exactly as it is written.
  package func send(_ request: LabRequest) throws -> LabResponse {
    let headers = request.headers.flatMap { ["--header", "\($0): \($1)"] }
    let body = request.body.isEmpty ? [] : ["--header", "Expect:", "--data-binary", "@-"]
    let line = ["--request", request.method, "--request-target", request.target, "https://\(Self.host)"]
    let outcome = try workspace.run(curl + headers + body + line, input: request.body)
    guard outcome.status == 0 else { throw LabError("\(outcome.errors)\(child.output)\(child.errors)") }
    return try LabResponse(printed: outcome.output)
  }

  private static func copy(
    _ name: String, from repository: String, to workspace: Workspace, changing changes: [(String, String)]
  ) throws {
    let sample = try Files.read("\(repository)/docs/server/\(name)", limit: .max).text
    // Otherwise a changed sample could send a test to a port that is someone else's.
    for (old, _) in changes where !sample.contains(old) { throw LabError("\(name) no longer has \(old)") }
    // In one pass, since a new port can start with the digits of an old one.
    var (rest, changed) = (sample[...], "")
    while let next = rest.first {
      let (old, new) = changes.first { rest.hasPrefix($0.0) } ?? (String(next), String(next))
      changed += new
      rest = rest.dropFirst(old.count)
    }
    try workspace.write(name, changed)
  }

  private static func prepareNginx(in workspace: Workspace) throws -> [String] {
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map { "\($0)_temp_path \($0);" }
    try workspace.write(
      "main.conf",
      """
      daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http { access_log off; \(folders.joined(separator: " ")) include nginx.conf; }
      """)
    return ["nginx", "-p", workspace.path, "-c", "main.conf", "-e", "stderr"]
  }

  private static func findTraefik(from workspace: Workspace, repository: String) throws -> String {
    let fetched = "\(repository)/.build/conda/traefik/bin/traefik"
    if Files.exists(fetched) { return fetched }
    guard try workspace.run(["sh", "-c", "command -v traefik"]).status == 0 else {
      throw LabError("Traefik is not installed. Run: make traefik")
    }
    return "traefik"
  }
}

extension LabResponse {
  /// Reads what `curl --include` printed.
  package init(printed text: String) throws {
    let parts = Array(text.utf8).split(separator: Array("\r\n\r\n".utf8), maxSplits: 1).map(Array.init)
    try self.init(head: (parts.first ?? []).text.split(whereSeparator: \.isNewline).map(String.init)) { _ in
      parts.dropFirst().first ?? []
    }
  }
}
