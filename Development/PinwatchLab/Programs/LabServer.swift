import PinwatchFormats
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// One store, and the files that instances of `pinwatch-server` need to run on it under a lab authority.
package final class LabDeployment: Sendable {
  package enum Store: String, CaseIterable, Sendable {
    case sqlite, postgres
  }

  package static let internalToken: String = "lab-internal-token-0123456789"

  package let workspace: Workspace
  package let authority: LabAttestAuthority
  package let postgres: LabPostgres?
  private let binary: String

  /// What `--store` is given.
  package var store: String { postgres?.url ?? workspace.path(of: "attest.sqlite") }

  package init(binary: String, store: Store = .sqlite, authority: LabAttestAuthority? = nil, waitsForDisk: Bool = false)
    throws
  {
    self.binary = binary
    self.authority = try authority ?? LabAttestAuthority()
    workspace = try Workspace()
    postgres = store == .postgres ? try LabPostgres(waitsForDisk: waitsForDisk) : nil
    try workspace.write("attest-root.pem", self.authority.attestationRoot.pem)
    try workspace.write("receipt-root.pem", self.authority.receiptRoot.pem)
    try workspace.write("internal-token", Self.internalToken + "\n")
  }

  /// Starts an instance behind nginx, on free ports. Its usual settings are variables, so any flag overrides them.
  package func launch(_ flags: [String] = [], variables: [String: String] = [:]) throws -> Workspace.Child {
    let usual = [
      "APP_ID": LabDevice.appID, "LISTEN": "127.0.0.1:0", "INTERNAL_LISTEN": "127.0.0.1:0", "STORE": store,
      "BEHIND": "nginx", "ACCOUNT_HEADER": LabInstall.accountHeader, "ATTEST_ROOT": "attest-root.pem",
      "RECEIPT_ROOT": "receipt-root.pem", "INTERNAL_TOKEN_FILE": "internal-token", "APPLE_URL": "http://127.0.0.1:1",
    ]
    let named = usual.merging(variables) { _, given in given }.map { ("PINWATCH_SERVER_\($0)", $1) }
    return try workspace.start([binary] + flags, environment: Dictionary(uniqueKeysWithValues: named))
  }

  /// Like `launch`, and returns once it listens.
  package func start(_ flags: String..., variables: [String: String] = [:]) throws -> LabServer {
    try LabServer(launch(flags, variables: variables), in: self)
  }

  /// Runs SQL with the store's own shell, and gives its rows with bars between the values.
  @discardableResult
  package func query(_ sql: String) throws -> String {
    if let postgres { return try postgres.query(sql) }
    let outcome = try workspace.run(["sqlite3", "-cmd", ".timeout 20000", store, sql])
    guard outcome.status == 0 else { throw LabError("sqlite3: \(outcome.errors)") }
    return outcome.output.trimmed
  }
}

/// A running `pinwatch-server`. It is killed when it is released.
package final class LabServer: @unchecked Sendable {
  package let child: Workspace.Child
  package let deployment: LabDeployment
  package let publicPort: UInt16
  package let internalPort: UInt16

  /// The lines of its log so far.
  package var events: [DocumentValue] { Self.events(of: child) }

  package init(_ child: Workspace.Child, in deployment: LabDeployment) throws {
    self.child = child
    self.deployment = deployment
    let listening = try Self.poll("the server to listen") { () throws -> DocumentValue? in
      guard child.errors.isEmpty else { throw LabError(child.errors) }
      return Self.events(of: child).first { $0["event"]?.string == "listening" }
    }
    let ports = ["listen", "internalListen"].compactMap { listening[$0]?.string?.split(separator: ":").last }
    publicPort = ports.first.flatMap { UInt16($0) } ?? 0
    internalPort = ports.last.flatMap { UInt16($0) } ?? 0
  }

  package func send(_ request: LabRequest) throws -> LabResponse { try request.send(to: publicPort) }

  /// To the internal listener, with the internal token unless the request has an `Authorization` of its own.
  package func ask(_ request: LabRequest) throws -> LabResponse {
    var authorised = request
    authorised.headers["Authorization"] = request.headers["Authorization"] ?? "Bearer \(LabDeployment.internalToken)"
    return try authorised.send(to: internalPort)
  }

  /// Waits for something that the server does in the background. The bound only keeps a fault from hanging.
  @discardableResult
  package static func poll<Value>(_ subject: String, _ find: () throws -> Value?) throws -> Value {
    for _ in 0..<4_000 {
      if let value = try find() { return value }
      usleep(15_000)
    }
    throw LabError("gave up waiting for \(subject)")
  }

  private static func events(of child: Workspace.Child) -> [DocumentValue] {
    child.output.split(separator: "\n").compactMap { try? JSONReader.read(Array($0.utf8), file: "log") }
  }
}
