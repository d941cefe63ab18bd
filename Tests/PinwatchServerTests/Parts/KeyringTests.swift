import PinwatchAttest
import PinwatchLab
import PinwatchServerStore
import PinwatchSupport
import Testing

@testable import PinwatchService

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct KeyringTests {
  @Test(arguments: Store.allCases)
  func aKeyIsPublishedBeforeItSignsAndKeptUntilItsTokensEnd(kind: Store) async throws {
    let deployment = try deploy(kind)
    let store = try await ServerStore.open(deployment.store, environment: .production)
    let keyrings = (0..<2).map { _ in TokenKeyring(store: store, rotationInterval: 30 * .day) }
    let start = Date(timeIntervalSince1970: 1_800_000_000)
    let due = 30 * TimeInterval.day
    let timeline: [(after: TimeInterval, published: [Int], signing: Int)] = [
      (0, [1], 1), (due - 1, [1], 1), (due, [1, 2], 1), (due + 599, [1, 2], 1), (due + 600, [1, 2], 2),
      (due + 600 + 3899, [1, 2], 2), (due + 600 + 3900, [2], 2),
    ]
    for (after, published, signing) in timeline {
      for keyring in keyrings {
        try await keyring.maintain(at: start + after)
        #expect(keyring.keys.map(\.generation) == published, "after \(after)")
        #expect(try keyring.signingKey(at: start + after).generation == signing, "after \(after)")
      }
      #expect(keyrings[0].keys.map(\.id) == keyrings[1].keys.map(\.id))
    }
    await store.close()
  }
}
