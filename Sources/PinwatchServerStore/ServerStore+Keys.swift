import PinwatchAttest
import PinwatchStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What is known of an attested key, beyond its being enrolled.
package struct KeyStanding: Equatable, Sendable {
  package let isRevoked: Bool
  /// Apple's fraud metric. Nil until a receipt has been refreshed.
  package let risk: Int?
}

extension ServerStore {
  package func standing(ofKey id: Data) async throws -> KeyStanding {
    try await queue.run { [environment] connection in
      let row = try connection.run(
        """
        SELECT (SELECT COUNT(*) FROM revocations WHERE key_id = :id AND environment = :environment) AS revoked,
          (SELECT metric FROM risks WHERE key_id = :id AND environment = :environment) AS metric
        """, ["id": id, "environment": environment]
      ).first
      return KeyStanding(isRevoked: try row?.int("revoked") != 0, risk: row?.integer("metric", as: Int.self))
    }
  }

  package func countKeys(account: String) async throws -> Int? {
    try await queue.run { [environment] connection in
      try connection.run(
        "SELECT COUNT(*) AS total FROM keys WHERE account = :account AND environment = :environment",
        ["account": account, "environment": environment]
      ).first?.int("total")
    }
  }

  /// The row in `keys` stays, so that the app is told `rejected`, and does not simply enrol again.
  /// - Returns: The keys that have both the id and the account, of those two that are given. All are now revoked.
  package func revoke(keyID: Data?, account: String?, at time: Date) async throws -> [Data] {
    try await queue.run { [environment] connection in
      let rows =
        if let keyID {
          try connection.run(
            "SELECT id, account FROM keys WHERE id = :id AND environment = :environment",
            ["id": keyID, "environment": environment])
        } else {
          try connection.run(
            "SELECT id, account FROM keys WHERE account = :account AND environment = :environment ORDER BY id",
            ["account": account, "environment": environment])
        }
      let ids = try rows.filter { account == nil || $0.text("account") == account }.map { try $0.bytes("id") }
      for id in ids {
        try connection.run(
          "INSERT INTO revocations VALUES (:id, :environment, :now) ON CONFLICT DO NOTHING",
          ["id": id, "environment": environment, "now": time])
      }
      return ids
    }
  }

  /// An attested key vouches for one signing key at a time.
  package func register(signer publicKey: Data, thumbprint: String, forKey keyID: Data, at time: Date) async throws {
    try await queue.run { [environment] connection in
      _ = try connection.run(
        """
        INSERT INTO signers VALUES (:id, :environment, :thumbprint, :public_key, :now)
        ON CONFLICT (key_id, environment) DO UPDATE
        SET thumbprint = :thumbprint, public_key = :public_key, registered = :now WHERE signers.thumbprint <> :thumbprint
        """, ["id": keyID, "environment": environment, "thumbprint": thumbprint, "public_key": publicKey, "now": time])
    }
  }

  /// Anyone can register a public key that they have seen, so the first key to vouch for it is the one that counts,
  /// until that is revoked.
  package func signer(thumbprint: String, appID: String, account: String) async throws -> (
    publicKey: Data, keyID: Data
  )? {
    try await queue.run { [environment] connection in
      let rows = try connection.run(
        """
        SELECT signers.public_key, signers.key_id FROM signers
        CROSS JOIN keys
        LEFT JOIN revocations ON revocations.key_id = signers.key_id AND revocations.environment = signers.environment
        WHERE thumbprint = :thumbprint AND signers.environment = :environment
          AND keys.id = signers.key_id AND keys.environment = signers.environment AND app_id = :app AND account = :account
        ORDER BY revocations.key_id IS NOT NULL, registered LIMIT 1
        """, ["thumbprint": thumbprint, "environment": environment, "app": appID, "account": account])
      return try rows.first.map { (try $0.bytes("public_key"), try $0.bytes("key_id")) }
    }
  }
}
