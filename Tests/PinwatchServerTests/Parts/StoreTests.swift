import PinwatchAttest
import PinwatchLab
import PinwatchServerStore
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Every test runs on both databases.
@Suite struct StoreTests {
  private static let now = Date(timeIntervalSince1970: 1_800_000_000)

  private func withStore(_ kind: Store, _ body: (ServerStore, LabDeployment) async throws -> Void) async throws {
    let deployment = try deploy(kind)
    let store = try await ServerStore.open(deployment.store, environment: .production)
    try await body(store, deployment)
    await store.close()
  }

  private func key(_ id: UInt8, account: String = "ann", counter: UInt32 = 0) -> EnrolledKey {
    EnrolledKey(
      id: Data([id]), appID: "T.app", environment: .production, account: account, publicKey: Data([2]),
      receipt: Data([3]), counter: counter)
  }

  private func challenge(in store: ServerStore) async throws -> Data {
    let token = Data(UUID().uuidString.utf8)
    try await store.addChallenge(token, expiry: Self.now + 60, at: Self.now)
    return token
  }

  private func enrol(_ key: EnrolledKey, in store: ServerStore) async throws {
    #expect(try await store.enrol(key, spending: challenge(in: store), at: Self.now) == .stored)
  }

  @Test(arguments: Store.allCases)
  func aChallengeIsSpentOnlyTogetherWithItsChange(kind: Store) async throws {
    try await withStore(kind) { store, _ in
      let stored = key(1, account: "o'brien :id $1 é")
      try await enrol(stored, in: store)
      #expect(try await store.key(withID: stored.id, in: .production) == stored)
      #expect(try await store.key(withID: stored.id, in: .development) == nil)
      let token = try await challenge(in: store)
      var raised = stored
      raised.counter = .max
      #expect(try await store.enrol(key(1), spending: token, at: Self.now) == .conflict)
      #expect(try await store.raiseCounter(of: stored, spending: token, at: Self.now) == .conflict)
      #expect(try await store.raiseCounter(of: key(1, counter: 1), spending: token, at: Self.now) == .conflict)
      #expect(try await store.raiseCounter(of: raised, spending: token, at: Self.now + 60) == .noChallenge)
      #expect(try await store.raiseCounter(of: raised, spending: token, at: Self.now) == .stored)
      #expect(try await store.enrol(key(2), spending: token, at: Self.now) == .noChallenge)
      #expect(try await store.key(withID: stored.id, in: .production) == raised)
    }
  }

  @Test(arguments: Store.allCases)
  func aNonceOrAProofIsRememberedUntilItExpires(kind: Store) async throws {
    try await withStore(kind) { store, deployment in
      func addNonce(after seconds: TimeInterval) async throws -> AttestStoreOutcome {
        try await store.addNonce(Data([1]), expiry: Self.now + seconds + 10, at: Self.now + seconds)
      }
      #expect(
        try await [addNonce(after: 0), addNonce(after: 9), addNonce(after: 10)] == [.stored, .conflict, .stored])
      func spend() async throws -> ProofOutcome {
        try await store.spendProof(.min, keyID: Data([255]), expiry: Self.now + 30)
      }
      #expect(try await spend() == .fresh)
      try await store.sweep(at: Self.now + 29)
      #expect(try await spend() == .replayed)
      try await store.sweep(at: Self.now + 31)
      #expect(try deployment.query("SELECT (SELECT COUNT(*) FROM proofs) + (SELECT COUNT(*) FROM tokens)") == "0")
    }
  }

  @Test(arguments: Store.allCases)
  func proofsThatShareACommitEachGetTheirOwnAnswer(kind: Store) async throws {
    try await withStore(kind) { store, _ in
      try await enrol(key(1), in: store)
      _ = try await store.revoke(keyID: Data([1]), account: nil, at: Self.now)
      let tasks = (0..<600).map { index in
        Task {
          try await store.spendProof(Int64(index % 200), keyID: Data([index % 200 < 50 ? 1 : 2]), expiry: Self.now)
        }
      }
      var counts: [ProofOutcome: Int] = [:]
      for task in tasks { counts[try await task.value, default: 0] += 1 }
      #expect(counts == [.revoked: 150, .fresh: 150, .replayed: 300])
    }
  }

  @Test(arguments: Store.allCases)
  func aSigningKeyBelongsToTheFirstKeyThatVouchedForIt(kind: Store) async throws {
    try await withStore(kind) { store, _ in
      for id: UInt8 in [2, 1] {
        try await enrol(key(id), in: store)
        try await store.register(
          signer: Data([9]), thumbprint: "t", forKey: Data([id]), at: Self.now - TimeInterval(id))
      }
      try await store.register(signer: Data([9]), thumbprint: "t", forKey: Data([2]), at: Self.now)
      #expect(try await store.signer(thumbprint: "t", appID: "T.app", account: "ann")?.keyID == Data([2]))
      #expect(try await store.signer(thumbprint: "t", appID: "T.app", account: "bo") == nil)
      _ = try await store.revoke(keyID: Data([2]), account: nil, at: Self.now)
      #expect(try await store.signer(thumbprint: "t", appID: "T.app", account: "ann")?.keyID == Data([1]))
    }
  }

  @Test(arguments: Store.allCases)
  func aReceiptIsClaimedByOneAndOnlyWhileItsKeyIsInUse(kind: Store) async throws {
    try await withStore(kind) { store, _ in
      func claim(after seconds: TimeInterval) async throws -> Data? {
        try await store.claimDueReceipt(appID: "T.app", at: Self.now + seconds)?.receipt
      }
      try await enrol(key(1), in: store)
      #expect(try await [claim(after: 0), claim(after: 1), claim(after: 600)] == [Data([3]), nil, Data([3])])
      try await store.finishRefresh(ofKey: Data([1]), renewed: (Data([4]), 7), next: Self.now + .day)
      #expect(try await store.standing(ofKey: Data([1])).risk == 7)
      #expect(try await [claim(after: 3600), claim(after: .day), claim(after: 31 * .day)] == [nil, Data([4]), nil])
      _ = try await store.raiseCounter(of: key(1, counter: 1), spending: challenge(in: store), at: Self.now)
      #expect(try await claim(after: 0) == Data([4]))
    }
  }

  @Test(arguments: Store.allCases)
  func aNewerStoreIsRefusedAndLeftAlone(kind: Store) async throws {
    let deployment = try deploy(kind)
    try await ServerStore.open(deployment.store, environment: .production).close()
    try deployment.query("INSERT INTO server_format VALUES (2)")
    let error = try await #require(throws: StoreError.self) {
      try await ServerStore.open(deployment.store, environment: .production)
    }
    #expect(error.description.contains("from a newer pinwatch-server"))
    #expect(try deployment.query("SELECT MAX(version) FROM server_format") == "2")
  }
}
