import PinwatchAttest
import PinwatchStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The same rows as `SQLiteAttestStore` writes, so that each can read the other's.
extension ServerStore: AttestStore {
  package func addChallenge(_ token: Data, expiry: Date, at time: Date) async throws {
    try await queue.run { connection in
      _ = try connection.run(
        "INSERT INTO tokens VALUES ('challenge', :token, :expiry)", ["token": token, "expiry": expiry])
    }
  }

  package func key(withID id: Data, in environment: AttestEnvironment) async throws -> EnrolledKey? {
    let rows = try await queue.run { connection in
      try connection.run(
        "SELECT * FROM keys WHERE id = :id AND environment = :environment", ["id": id, "environment": environment])
    }
    return try rows.first.map(EnrolledKey.init)
  }

  package func enrol(_ key: EnrolledKey, spending token: Data, at time: Date) async throws -> AttestStoreOutcome {
    try await spend(token, using: key, at: time) { connection in
      try connection.run(
        """
        INSERT INTO keys VALUES (:id, :environment, :app, :account, :public_key, :counter, :receipt)
        ON CONFLICT DO NOTHING RETURNING id
        """,
        [
          "id": key.id, "environment": key.environment, "app": key.appID, "account": key.account,
          "public_key": key.publicKey, "counter": key.counter, "receipt": key.receipt,
        ])
    }
  }

  package func raiseCounter(of key: EnrolledKey, spending token: Data, at time: Date) async throws -> AttestStoreOutcome
  {
    try await spend(token, using: key, at: time) { connection in
      try connection.run(
        """
        UPDATE keys SET counter = :counter
        WHERE id = :id AND environment = :environment AND account = :account AND counter < :counter RETURNING id
        """, ["counter": key.counter, "id": key.id, "environment": key.environment, "account": key.account])
    }
  }

  package func addNonce(_ token: Data, expiry: Date, at time: Date) async throws -> AttestStoreOutcome {
    try await queue.run { connection in
      let added = try connection.run(
        """
        INSERT INTO tokens VALUES ('nonce', :token, :expiry)
        ON CONFLICT (kind, token) DO UPDATE SET expiry = :expiry WHERE tokens.expiry <= :now RETURNING token
        """, ["token": token, "expiry": expiry, "now": time])
      return added.isEmpty ? .conflict : .stored
    }
  }

  /// Nothing is ever rolled back, since other jobs may share the transaction.
  /// - Parameter change: Gives the row that it changed, or none if it met a conflict.
  private func spend(
    _ token: Data, using key: EnrolledKey, at time: Date,
    change: @escaping @Sendable (any SQLConnection) throws -> [Row]
  ) async throws -> AttestStoreOutcome {
    try await queue.run { connection in
      let held = try connection.run(
        """
        SELECT token FROM tokens WHERE kind = 'challenge' AND token = :token AND expiry > :now
        \(connection.dialect.lockingRows)
        """, ["token": token, "now": time])
      guard !held.isEmpty else { return .noChallenge }
      guard try !change(connection).isEmpty else { return .conflict }
      try connection.run("DELETE FROM tokens WHERE kind = 'challenge' AND token = :token", ["token": token])
      try Self.noteUse(of: key, at: time, on: connection)
      return .stored
    }
  }
}
