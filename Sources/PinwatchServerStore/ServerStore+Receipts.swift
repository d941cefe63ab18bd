import PinwatchAttest
import PinwatchStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The schedule on which receipts are exchanged with Apple. Only keys that are in use are on it.
extension ServerStore {
  /// Apple's metric looks back this far.
  private static let dormancy: TimeInterval = 30 * .day
  /// If the instance that claimed a key dies, another takes it after this time.
  private static let claimLength: TimeInterval = 600

  /// Also puts on the schedule a key that `SQLiteAttestStore` enrolled, or one that had been left for dormant.
  static func noteUse(of key: EnrolledKey, at time: Date, on connection: any SQLConnection) throws {
    try connection.run(
      """
      INSERT INTO risks VALUES (:id, :environment, :app, NULL, :now, :now) ON CONFLICT (key_id, environment)
      DO UPDATE SET last_used = :now, next_refresh = COALESCE(risks.next_refresh, :now)
      """, ["id": key.id, "environment": key.environment, "app": key.appID, "now": time])
  }

  /// A key whose receipt is due, which no other instance is then given.
  package func claimDueReceipt(appID: String, at time: Date) async throws -> EnrolledKey? {
    try await queue.run { [environment] connection in
      // The bound keeps the transaction short. The next call goes on.
      for _ in 0..<100 {
        let due = try connection.run(
          """
          SELECT key_id, last_used FROM risks WHERE environment = :environment AND app_id = :app AND next_refresh <= :now
          ORDER BY next_refresh LIMIT 1 \(connection.dialect.lockingFreeRows)
          """, ["environment": environment, "app": appID, "now": time])
        guard let row = due.first else { break }
        let id = try row.bytes("key_id")
        let rows = try connection.run(
          "SELECT * FROM keys WHERE id = :id AND environment = :environment", ["id": id, "environment": environment])
        let key = try row.time("last_used") + Self.dormancy > time ? rows.first.flatMap { try? EnrolledKey($0) } : nil
        try Self.schedule(id, in: environment, at: key == nil ? nil : time + Self.claimLength, on: connection)
        if let key { return key }
      }
      return nil
    }
  }

  /// - Parameter renewed: What Apple gave, once it has been verified.
  package func finishRefresh(ofKey id: Data, renewed: (receipt: Data, risk: Int?)?, next: Date) async throws {
    try await queue.run { [environment] connection in
      if let renewed {
        try connection.run(
          "UPDATE keys SET receipt = :receipt WHERE id = :id AND environment = :environment",
          ["receipt": renewed.receipt, "id": id, "environment": environment])
        try connection.run(
          "UPDATE risks SET metric = :metric WHERE key_id = :id AND environment = :environment",
          ["metric": renewed.risk, "id": id, "environment": environment])
      }
      try Self.schedule(id, in: environment, at: next, on: connection)
    }
  }

  private static func schedule(
    _ id: Data, in environment: AttestEnvironment, at time: Date?, on connection: any SQLConnection
  )
    throws
  {
    try connection.run(
      "UPDATE risks SET next_refresh = :next WHERE key_id = :id AND environment = :environment",
      ["next": time, "id": id, "environment": environment])
  }
}
