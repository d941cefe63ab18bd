import PinwatchStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Requests that were judged alike.
package struct OutcomeKind: Hashable, Comparable, Sendable {
  package let route: String
  package let app: String
  package var version: String
  /// Why enforcing would refuse them. Empty if it would not.
  package let reason: String

  package init(route: String, app: String, version: String, reason: String) {
    self.route = route
    self.app = app
    self.version = version
    self.reason = reason
  }

  package static func < (left: OutcomeKind, right: OutcomeKind) -> Bool {
    (left.route, left.app, left.version, left.reason) < (right.route, right.app, right.version, right.reason)
  }
}

extension ServerStore {
  package func add(outcomes: [OutcomeKind: Int], at time: Date) async throws {
    try await queue.run { [environment] connection in
      // In order, so that two instances cannot each wait for a row of the other's.
      for (kind, count) in outcomes.sorted(by: { $0.key < $1.key }) {
        try connection.run(
          """
          INSERT INTO outcomes VALUES (:environment, :hour, :route, :app, :version, :reason, :count)
          ON CONFLICT (environment, hour, route, app, version, reason) DO UPDATE SET count = outcomes.count + :count
          """,
          [
            "environment": environment, "hour": time.hour, "route": kind.route, "app": kind.app,
            "version": kind.version, "reason": kind.reason, "count": count,
          ])
      }
    }
  }

  package func outcomes(sinceHour hour: Int) async throws -> [OutcomeKind: Int] {
    try await queue.run { [environment] connection in
      let rows = try connection.run(
        """
        SELECT route, app, version, reason, CAST(SUM(count) AS BIGINT) AS total FROM outcomes
        WHERE environment = :environment AND hour >= :hour GROUP BY route, app, version, reason
        """, ["environment": environment, "hour": hour])
      let pairs = try rows.map { row in
        let kind = try OutcomeKind(
          route: row.string("route"), app: row.string("app"), version: row.string("version"),
          reason: row.string("reason"))
        return (kind, try row.int("total"))
      }
      return Dictionary(pairs, uniquingKeysWith: +)
    }
  }
}
