import PinwatchAttest
import PinwatchStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// All that the server keeps, for one environment, in SQLite or PostgreSQL. Any number of instances can share it. Its
/// methods throw `StoreError`, and when one returns, what it wrote is on the disk.
package final class ServerStore: Sendable {
  private static let postgresConnections: Int = 6
  private static let sqliteGroupSize: Int = 256
  /// How long the status page's counts are kept.
  private static let historyHours: Int = 30 * 24

  package let environment: AttestEnvironment
  let queue: TransactionQueue
  let proofs: ProofLedger

  private init(queue: TransactionQueue, environment: AttestEnvironment) {
    self.queue = queue
    self.environment = environment
    proofs = ProofLedger(queue: queue, environment: environment)
  }

  package static func isPostgres(_ location: String) -> Bool {
    location.hasPrefix("postgresql://") || location.hasPrefix("postgres://")
  }

  /// Makes or upgrades the tables.
  /// - Parameter location: A PostgreSQL URL, or the path of a SQLite file.
  package static func open(_ location: String, environment: AttestEnvironment) async throws -> ServerStore {
    let store = ServerStore(queue: try makeQueue(for: location), environment: environment)
    do {
      try await store.queue.run(Schema.migrate)
    } catch {
      await store.close()
      throw error
    }
    return store
  }

  package func close() async { await queue.close() }

  /// Throws unless the store answers. A full disk still does, so after any failure it also has to take a write.
  package func ping() async throws {
    guard queue.hasFailed.withLock({ $0 }) else { return try await queue.run { _ in } }
    _ = try await use(allowance: .max, of: Data("ping".utf8), at: Date())
    queue.hasFailed.withLock { $0 = false }
  }

  /// Deletes what has expired. Nothing depends on when this runs.
  package func sweep(at time: Date) async throws {
    try await queue.run { connection in
      // Two instances that deleted the same rows could deadlock, and one sweep is enough.
      if connection.dialect == .postgres {
        let lock = try connection.run("SELECT CAST(pg_try_advisory_xact_lock(1886871924, 1) AS INTEGER) AS held", [:])
        guard lock.first?.isTrue("held") == true else { return }
      }
      for table in ["tokens", "proofs", "allowances"] {
        try connection.run("DELETE FROM \(table) WHERE expiry < :now", ["now": time])
      }
      for table in ["outcomes", "report_counts"] {
        try connection.run("DELETE FROM \(table) WHERE hour < :hour", ["hour": time.hour - Self.historyHours])
      }
    }
  }

  /// SQLite has one writer, so jobs share its commits. PostgreSQL groups the commits of its connections by itself, and
  /// jobs that shared a transaction there could deadlock with another instance's.
  private static func makeQueue(for location: String) throws(StoreError) -> TransactionQueue {
    guard isPostgres(location) else {
      return TransactionQueue(connections: [try SQLiteConnection(path: location)], groupSize: sqliteGroupSize)
    }
    let connections = try (0..<postgresConnections).map { _ throws(StoreError) in try PostgresConnection(url: location)
    }
    return TransactionQueue(connections: connections, groupSize: 1)
  }
}
