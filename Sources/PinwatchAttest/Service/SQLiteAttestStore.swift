import Dispatch
import PinwatchStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// An `AttestStore` in one SQLite file, which processes on one machine can share. It throws `AttestSetupError`.
public final class SQLiteAttestStore: AttestStore, @unchecked Sendable {
  package static let format: DatabaseFormat = DatabaseFormat(
    name: "pinwatch App Attest store", applicationID: 0x7077_6174,
    migrations: [
      """
      CREATE TABLE keys (id TEXT NOT NULL, environment TEXT NOT NULL, app_id TEXT NOT NULL, account TEXT NOT NULL,
        public_key TEXT NOT NULL, counter INTEGER NOT NULL, receipt TEXT NOT NULL, PRIMARY KEY (id, environment));
      CREATE INDEX keys_by_account ON keys (account);
      CREATE TABLE tokens (kind TEXT NOT NULL, token TEXT NOT NULL, expiry REAL NOT NULL, PRIMARY KEY (kind, token));
      CREATE INDEX tokens_by_expiry ON tokens (expiry);
      """
    ])

  private static let keyColumns: String = "id, environment, app_id, account, public_key, counter, receipt"

  /// Waiting for the disk stays off Swift's own threads. All stores share the queue, because opening one reads its
  /// header, and closing that descriptor would drop the locks of any transaction in this process.
  private static let queue: DispatchQueue = DispatchQueue(label: "pinwatch.attest-store")

  private enum TokenKind: String {
    case challenge, nonce
  }

  private let database: Database

  /// Makes the file if there is none. One that is damaged, foreign or from a newer version is refused, and left as it is.
  public init(path: String) throws(AttestSetupError) {
    let opened = Self.queue.sync { Result { () throws(PinwatchError) in try Database(at: path, format: Self.format) } }
    database = try opened.mapError { AttestSetupError($0) }.get()
  }

  public func addChallenge(_ token: Data, expiry: Date, at time: Date) async throws {
    try await write { () throws(PinwatchError) in try self.add(.challenge, token, expiry: expiry, at: time) }
  }

  public func key(withID id: Data, in environment: AttestEnvironment) async throws -> EnrolledKey? {
    let rows = try await onQueue { () throws(PinwatchError) in
      try self.database.query(
        "SELECT \(Self.keyColumns) FROM keys WHERE id = :id AND environment = :environment",
        ["id": id.base64, "environment": environment.rawValue])
    }
    return try rows.first.map(EnrolledKey.init)
  }

  public func enrol(_ key: EnrolledKey, spending token: Data, at time: Date) async throws -> AttestStoreOutcome {
    try await spend(token, at: time) { () throws(PinwatchError) in
      try self.database.insert(
        into: "keys", onConflict: .ignore,
        [
          "id": key.id.base64,
          "environment": key.environment.rawValue,
          "app_id": key.appID,
          "account": key.account,
          "public_key": key.publicKey.base64,
          "counter": key.counter,
          "receipt": key.receipt.base64,
        ])
    }
  }

  public func raiseCounter(of key: EnrolledKey, spending token: Data, at time: Date) async throws -> AttestStoreOutcome
  {
    try await spend(token, at: time) { () throws(PinwatchError) in
      try self.database.execute(
        """
        UPDATE keys SET counter = :counter
        WHERE id = :id AND environment = :environment AND account = :account AND counter < :counter
        """,
        ["counter": key.counter, "id": key.id.base64, "environment": key.environment.rawValue, "account": key.account])
    }
  }

  public func addNonce(_ token: Data, expiry: Date, at time: Date) async throws -> AttestStoreOutcome {
    try await write { () throws(PinwatchError) in
      guard try !self.holds(.nonce, token, at: time) else { return .conflict }
      try self.add(.nonce, token, expiry: expiry, at: time)
      return .stored
    }
  }

  /// An account's keys, for every app and environment, oldest first.
  public func keys(account: String) async throws -> [EnrolledKey] {
    let rows = try await onQueue { () throws(PinwatchError) in
      try self.database.query(
        "SELECT \(Self.keyColumns) FROM keys WHERE account = :account ORDER BY rowid", ["account": account])
    }
    return try rows.map(EnrolledKey.init)
  }

  /// Keeps the receipt that Apple gave in exchange for a key's last one. Verify it against `key.publicKey` first.
  public func replaceReceipt(of key: EnrolledKey, with receipt: Data) async throws {
    _ = try await write { () throws(PinwatchError) in
      try self.database.execute(
        "UPDATE keys SET receipt = :receipt WHERE id = :id AND environment = :environment",
        ["receipt": receipt.base64, "id": key.id.base64, "environment": key.environment.rawValue])
    }
  }

  /// Forgets an account's keys, as when it is closed or a device is lost.
  /// - Parameter keyID: One key, or nil for all.
  public func removeKeys(account: String, keyID: Data? = nil) async throws {
    _ = try await write { () throws(PinwatchError) in
      try self.database.execute(
        "DELETE FROM keys WHERE account = :account AND (:id IS NULL OR id = :id)",
        ["account": account, "id": keyID?.base64])
    }
  }

  /// - Parameter change: Returns how many rows it changed: one, or none if it met a conflict.
  private func spend(_ token: Data, at time: Date, on change: @escaping @Sendable () throws(PinwatchError) -> Int)
    async throws -> AttestStoreOutcome
  {
    try await write { () throws(PinwatchError) in
      guard try self.holds(.challenge, token, at: time) else { return .noChallenge }
      guard try change() > 0 else { return .conflict }
      try self.database.execute(
        "DELETE FROM tokens WHERE kind = :kind AND token = :token",
        ["kind": TokenKind.challenge.rawValue, "token": token.base64])
      return .stored
    }
  }

  private func holds(_ kind: TokenKind, _ token: Data, at time: Date) throws(PinwatchError) -> Bool {
    let rows = try database.query(
      "SELECT 1 FROM tokens WHERE kind = :kind AND token = :token AND expiry > :now",
      ["kind": kind.rawValue, "token": token.base64, "now": time.timeIntervalSince1970])
    return !rows.isEmpty
  }

  /// Whatever adds a token clears away the expired ones, so that the file needs no upkeep.
  private func add(_ kind: TokenKind, _ token: Data, expiry: Date, at time: Date) throws(PinwatchError) {
    try database.execute("DELETE FROM tokens WHERE expiry <= :now", ["now": time.timeIntervalSince1970])
    try database.insert(
      into: "tokens", ["kind": kind.rawValue, "token": token.base64, "expiry": expiry.timeIntervalSince1970])
  }

  private func write<Value: Sendable>(_ body: @escaping @Sendable () throws(PinwatchError) -> Value) async throws
    -> Value
  {
    try await onQueue { () throws(PinwatchError) in try self.database.transaction(body) }
  }

  private func onQueue<Value: Sendable>(_ body: @escaping @Sendable () throws(PinwatchError) -> Value) async throws
    -> Value
  {
    try await withCheckedThrowingContinuation { continuation in
      Self.queue.async { continuation.resume(with: Result(catching: body).mapError { AttestSetupError($0) }) }
    }
  }
}

extension EnrolledKey {
  /// Reads a row of the table `keys`.
  package init(_ row: Row) throws(AttestSetupError) {
    guard let id = row.data("id"),
      let environment = row.text("environment").flatMap(AttestEnvironment.init),
      let appID = row.text("app_id"),
      let account = row.text("account"),
      let publicKey = row.data("public_key"),
      let counter = row.integer("counter", as: UInt32.self),
      let receipt = row.data("receipt")
    else {
      throw AttestSetupError("the store's row for the key \(row.text("id") ?? "") is damaged; restore or delete it")
    }
    self.init(
      id: id, appID: appID, environment: environment, account: account, publicKey: publicKey, receipt: receipt,
      counter: counter)
  }
}

extension Row {
  /// Bytes are stored as base64 text.
  fileprivate func data(_ column: String) -> Data? { text(column).flatMap { Data(base64Encoded: $0) } }
}
