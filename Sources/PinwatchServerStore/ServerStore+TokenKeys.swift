import PinwatchStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A key that signs tokens.
package struct StoredTokenKey: Sendable {
  package let generation: Int
  /// The secret, in PKCS#8.
  package let privateKey: Data
  /// It is published from the moment that it is stored, and signs from this time.
  package let starts: Date

  package init(generation: Int, privateKey: Data, starts: Date) {
    self.generation = generation
    self.privateKey = privateKey
    self.starts = starts
  }
}

extension ServerStore {
  /// Oldest first.
  package func tokenKeys() async throws -> [StoredTokenKey] {
    try await queue.run { [environment] connection in
      try connection.run(
        "SELECT * FROM token_keys WHERE environment = :environment ORDER BY generation", ["environment": environment]
      ).map { row in
        StoredTokenKey(
          generation: try row.int("generation"), privateKey: try row.bytes("private_key"),
          starts: try row.time("starts"))
      }
    }
  }

  /// Does nothing if another instance has just made that generation.
  package func add(_ key: StoredTokenKey) async throws {
    try await queue.run { [environment] connection in
      _ = try connection.run(
        "INSERT INTO token_keys VALUES (:environment, :generation, :key, :starts) ON CONFLICT DO NOTHING",
        ["environment": environment, "generation": key.generation, "key": key.privateKey, "starts": key.starts])
    }
  }

  package func removeTokenKeys(before generation: Int) async throws {
    try await queue.run { [environment] connection in
      _ = try connection.run(
        "DELETE FROM token_keys WHERE environment = :environment AND generation < :generation",
        ["environment": environment, "generation": generation])
    }
  }
}
