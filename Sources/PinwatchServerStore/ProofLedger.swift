import PinwatchAttest
import PinwatchStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

package enum ProofOutcome: Sendable {
  case fresh, replayed, revoked
}

/// Spends DPoP proofs. Those that arrive during one commit all go into the next, with one statement.
final class ProofLedger: Sendable {
  private struct Claim: Sendable {
    let id: Int64
    let keyID: String
    let expiry: Date
    let caller: CheckedContinuation<ProofOutcome, any Error>
  }

  private let queue: TransactionQueue
  private let environment: AttestEnvironment
  /// Nil while no commit is under way.
  private let waiting: Locked<[Claim]?> = Locked(nil)

  init(queue: TransactionQueue, environment: AttestEnvironment) {
    self.queue = queue
    self.environment = environment
  }

  func spend(_ id: Int64, keyID: Data, expiry: Date) async throws -> ProofOutcome {
    try await withCheckedThrowingContinuation { caller in
      let claim = Claim(id: id, keyID: keyID.base64EncodedString(), expiry: expiry, caller: caller)
      let isFirst = waiting.withLock { waiting in
        guard waiting?.append(claim) == nil else { return false }
        waiting = []
        return true
      }
      if isFirst { Task { await commitAll(startingWith: claim) } }
    }
  }

  private func commitAll(startingWith first: Claim) async {
    var group = [first]
    while !group.isEmpty {
      do {
        try await commit(group)
      } catch {
        // Those that have waited for this failure should not have to wait for another.
        for claim in group + waiting.withLock({ $0.take() ?? [] }) { claim.caller.resume(throwing: error) }
        return
      }
      group = waiting.withLock { waiting in
        let next = waiting ?? []
        waiting = next.isEmpty ? nil : []
        return next
      }
    }
  }

  private func commit(_ group: [Claim]) async throws {
    // Every instance inserts in the same order, so that two cannot each wait for a row of the other's.
    let ids = "[" + group.map(\.id).sorted().map(String.init).joined(separator: ",") + "]"
    let keyIDs = "[\"" + Set(group.map(\.keyID)).joined(separator: "\",\"") + "\"]"
    let expiry = Int((group.map(\.expiry).max() ?? Date()).timeIntervalSince1970.rounded(.up))
    let (added, revoked) = try await queue.run { [environment] connection in
      let added = try connection.run(
        """
        INSERT INTO proofs SELECT CAST(value AS BIGINT), :expiry FROM \(connection.dialect.items(of: ":ids")) WHERE true
        ON CONFLICT DO NOTHING RETURNING id
        """, ["ids": ids, "expiry": expiry])
      let revoked = try connection.run(
        """
        SELECT key_id FROM revocations
        WHERE key_id IN (SELECT value FROM \(connection.dialect.items(of: ":keys"))) AND environment = :environment
        """, ["keys": keyIDs, "environment": environment])
      return (Set(added.map { $0.integer("id", as: Int64.self) }), Set(revoked.map { $0.text("key_id") }))
    }
    var unclaimed = added
    for claim in group {
      // Of two copies in one group, only the first finds its id.
      let isFresh = unclaimed.remove(claim.id) != nil
      claim.caller.resume(returning: revoked.contains(claim.keyID) ? .revoked : isFresh ? .fresh : .replayed)
    }
  }
}

extension ServerStore {
  /// - Parameter id: A hash of what makes the proof unique.
  /// - Parameter keyID: The attested key behind the token that came with it.
  package func spendProof(_ id: Int64, keyID: Data, expiry: Date) async throws -> ProofOutcome {
    try await proofs.spend(id, keyID: keyID, expiry: expiry)
  }
}
