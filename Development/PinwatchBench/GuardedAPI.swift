import PinwatchLab
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One durable store of `pinwatch-server`, and the installs that have enrolled in it.
struct GuardedAPI {
  /// Making a proof changes nothing in an install, so threads can share one.
  private struct Install: @unchecked Sendable {
    let lab: LabInstall
  }

  private static let installCount: Int = 1_000
  private static let policy: String = """
    {"version": 1, "minimumVersion": "400", "routes": [{"path": "/orders"}, {"path": "/catalogue", "mode": "observe"},
      {"path": "/pay", "method": "POST", "minimumVersion": "410"}, {"path": "/account/login", "unsupported": "allow"}]}
    """

  private let deployment: LabDeployment
  private let installs: [Install]

  static func enrol(on store: LabDeployment.Store, binary: String) throws -> GuardedAPI {
    let deployment = try LabDeployment(binary: binary, store: store, waitsForDisk: true)
    try deployment.workspace.write("policy.json", policy)
    let server = try deployment.start("--address-limit", "100000", "--token-lifetime", "3600")
    let installs = Array(0..<installCount).parallelMap { number in
      Result { Install(lab: try LabInstall(on: server, account: "customer-\(number)")) }
    }
    return GuardedAPI(deployment: deployment, installs: try installs.map { try $0.get() })
  }

  func start() throws -> LabServer { try deployment.start("--policy", "policy.json") }

  /// Each has a proof of its own, which is good for a minute. The installs take turns.
  func signQuestions(count: Int) throws -> [ProxyLoad.Question] {
    let questions = Array(0..<count).parallelMap { [installs] number in
      Result {
        let install = installs[number % installs.count].lab
        var request = try install.question("GET", "\(LabInstall.apiURL)/\(number)?fields=total")
        request.headers["Connection"] = "keep-alive"
        return ProxyLoad.Question(bytes: request.bytes, keyID: install.keyID)
      }
    }
    return try questions.map { try $0.get() }
  }

  /// Gives each new key a random id, a signer and a risk, and revokes one in 200. A receipt is cut to 176 characters.
  func addKeys(upTo total: Int) throws {
    var random = SeededGenerator(state: 1)
    let ids = (Self.installCount..<total).map { _ in
      (0..<4).map { _ in random.next() }.withUnsafeBytes { Data($0).base64EncodedString() }
    }
    let (app, now) = (LabDevice.appID, Int(Date().timeIntervalSince1970))
    try load(
      ids.sorted(),
      then: [
        """
        INSERT INTO keys SELECT value, 'production', '\(app)', 'customer-' || substr(value, 1, 12), value || value, 7,
          value || value || value || value FROM made
        """,
        "INSERT INTO risks SELECT value, 'production', '\(app)', 1, \(now), \(now + 86_400) FROM made",
        "INSERT INTO signers SELECT value, 'production', substr(value, 1, 43), value || value, \(now) FROM made",
        "INSERT INTO revocations SELECT value, 'production', \(now) FROM made WHERE number % 200 = 0",
      ])
    guard try countRows(of: "keys") == total else { throw LabError("the store does not have \(total) keys") }
  }

  /// Leaves the table of proofs as it is after three minutes at this rate, with some of them expiring each second.
  func addProofs(perSecond rate: Int) throws {
    var random = SeededGenerator(state: 2)
    let ids = (0..<180 * rate).map { _ in Int64(truncatingIfNeeded: random.next()) }.sorted().map(String.init)
    let now = Int(Date().timeIntervalSince1970)
    try load(ids, then: ["INSERT INTO proofs SELECT CAST(value AS BIGINT), \(now) + 10 + number % 180 FROM made"])
  }

  func countRows(of table: String) throws -> Int? { Int(try deployment.query("SELECT COUNT(*) FROM \(table)")) }

  /// Runs statements while the values are in the table `made`, and then waits until the disk has caught up.
  private func load(_ values: [String], then statements: [String]) throws {
    let workspace = deployment.workspace
    try workspace.write("made", values.enumerated().map { "\($0)|\($1)\n" }.joined())
    let isPostgres = deployment.postgres != nil
    let file = workspace.path(of: "made")
    let opening = [
      "CREATE TABLE made (number INTEGER, value TEXT)",
      isPostgres ? "COPY made FROM '\(file)' (DELIMITER '|')" : ".import '\(file)' made",
    ]
    for statement in opening + statements + ["DROP TABLE made"] + (isPostgres ? ["VACUUM ANALYZE", "CHECKPOINT"] : []) {
      try deployment.query(statement)
    }
    try workspace.run(["sync"])
  }
}
