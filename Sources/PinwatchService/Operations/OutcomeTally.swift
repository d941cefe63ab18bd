import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Counts what enforcing does or would do, and adds that to the store now and then, where all instances' counts meet.
final class OutcomeTally: Sendable {
  private struct State {
    var counts: [OutcomeKind: Int] = [:]
    var hour: Int = 0
    /// The versions that have their own rows this hour. Those of unproved requests have a limit of their own, so that
    /// a script cannot crowd out the real ones.
    var versions: [Bool: Set<String>] = [:]
  }

  private static let versionLimit: Int = 50

  private let store: ServerStore
  private let state: Locked<State> = Locked(State())

  init(store: ServerStore) {
    self.store = store
  }

  func add(_ ruling: Policy.Ruling, on visitor: Visitor) {
    guard ruling.refusal?.kind != .unavailable else { return }
    var kind = OutcomeKind(
      route: ruling.route, app: visitor.appID ?? "unknown", version: visitor.version ?? "unknown",
      reason: ruling.refusal?.reason ?? "")
    let isProved = visitor.identity != nil
    state.withLock { state in
      if visitor.version != nil, !state.versions.values.contains(where: { $0.contains(kind.version) }) {
        if AppVersion(kind.version) != nil, state.versions[isProved, default: []].count < Self.versionLimit {
          state.versions[isProved, default: []].insert(kind.version)
        } else {
          kind.version = "other"
        }
      }
      state.counts[kind, default: 0] += 1
    }
  }

  /// If the store fails, the counts are kept for the next time.
  func flush(at time: Date) async throws {
    let counts = state.withLock { state in
      defer { state = State(hour: time.hour, versions: state.hour == time.hour ? state.versions : [:]) }
      return state.counts
    }
    guard !counts.isEmpty else { return }
    do {
      try await store.add(outcomes: counts, at: time)
    } catch {
      state.withLock { $0.counts.merge(counts, uniquingKeysWith: +) }
      throw error
    }
  }
}
