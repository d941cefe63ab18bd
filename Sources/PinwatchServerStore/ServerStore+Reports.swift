import PinwatchStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Failure reports that say the same thing. All of it but the cause is only what a stranger claims.
package struct ReportKind: Equatable, Sendable {
  package let cause: String
  package let host: String
  package let app: String
  package let version: String

  package init(cause: String, host: String, app: String, version: String) {
    self.cause = cause
    self.host = host
    self.app = app
    self.version = version
  }
}

package struct ReportGroup: Sendable {
  package let kind: ReportKind
  package let count: Int
  package let lastReceived: Date
  /// Why the latest of them has its cause.
  package let reason: String
  /// The latest of them, as it was posted.
  package let latest: Data
}

extension ServerStore {
  /// - Parameter limit: How many reports are kept. The oldest make way, and stay in the hourly counts.
  package func add(report body: Data, kind: ReportKind, reason: String, keeping limit: Int, at time: Date) async throws
  {
    try await queue.run { [environment] connection in
      try connection.run(
        """
        INSERT INTO report_counts VALUES (:environment, :hour, :cause, 1)
        ON CONFLICT (environment, hour, cause) DO UPDATE SET count = report_counts.count + 1
        """, ["environment": environment, "hour": time.hour, "cause": kind.cause])
      try connection.run(
        """
        INSERT INTO reports (environment, received, cause, host, app, version, reason, body)
        VALUES (:environment, :now, :cause, :host, :app, :version, :reason, :body)
        """,
        [
          "environment": environment, "now": time, "cause": kind.cause, "host": kind.host, "app": kind.app,
          "version": kind.version, "reason": reason, "body": body,
        ])
      try connection.run(
        """
        DELETE FROM reports WHERE environment = :environment
          AND id <= (SELECT id FROM reports WHERE environment = :environment ORDER BY id DESC LIMIT 1 OFFSET :limit)
        """, ["environment": environment, "limit": limit])
    }
  }

  /// The largest groups of the reports that are kept.
  package func reportGroups(limit: Int) async throws -> [ReportGroup] {
    try await queue.run { [environment] connection in
      try connection.run(
        """
        SELECT reports.*, size FROM (
          SELECT MAX(id) AS latest, COUNT(*) AS size FROM reports WHERE environment = :environment
          GROUP BY cause, host, app, version ORDER BY size DESC, latest DESC LIMIT :limit
        ) AS kinds JOIN reports ON id = latest ORDER BY size DESC, latest DESC
        """, ["environment": environment, "limit": limit]
      ).map { row in
        let kind = try ReportKind(
          cause: row.string("cause"), host: row.string("host"), app: row.string("app"), version: row.string("version"))
        return try ReportGroup(
          kind: kind, count: row.int("size"), lastReceived: row.time("received"), reason: row.string("reason"),
          latest: row.bytes("body"))
      }
    }
  }

  package func reportCounts(sinceHour hour: Int) async throws -> [(hour: Int, cause: String, count: Int)] {
    try await queue.run { [environment] connection in
      try connection.run(
        "SELECT * FROM report_counts WHERE environment = :environment AND hour >= :hour",
        ["environment": environment, "hour": hour]
      ).map { try (hour: $0.int("hour"), cause: $0.string("cause"), count: $0.int("count")) }
    }
  }
}
