import PinwatchStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension ServerStore {
  private static let allowancePeriod: TimeInterval = 60

  /// Counts one request against a limit that all instances share. A bucket's minute starts with its first request.
  /// - Returns: Nil if it is within the limit, or else when the minute ends.
  package func use(allowance limit: Int, of bucket: Data, at time: Date) async throws -> Date? {
    try await queue.run { connection in
      let rows = try connection.run(
        """
        INSERT INTO allowances VALUES (:bucket, 1, :expiry) ON CONFLICT (bucket) DO UPDATE
        SET used = CASE WHEN allowances.expiry <= :now THEN 1 ELSE allowances.used + 1 END,
          expiry = CASE WHEN allowances.expiry <= :now THEN :expiry ELSE allowances.expiry END
        RETURNING used, CAST(expiry AS DOUBLE PRECISION) AS ends
        """, ["bucket": bucket, "expiry": time + Self.allowancePeriod, "now": time])
      return try rows.first.flatMap { try $0.int("used") > limit ? $0.time("ends") : nil }
    }
  }
}
