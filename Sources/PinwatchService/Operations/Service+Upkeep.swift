import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The work that no request waits for.
extension Service {
  private static let tick: Duration = .seconds(1)
  private static let sweepInterval: Duration = .seconds(30)

  /// Goes on until it is cancelled.
  func keepUp() async {
    await withDiscardingTaskGroup { group in
      group.addTask { await Self.repeating(every: Self.tick) { reloadPolicy() } }
      group.addTask { await Self.repeating(every: Self.tick, checkStore) }
      group.addTask { await keepKeysAndCounts() }
      group.addTask { await Self.repeating(every: Self.sweepInterval) { try? await store.sweep(at: Date()) } }
      for (appID, service) in apple?.fraudMetrics ?? [:] {
        group.addTask {
          await ReceiptRefresher(appID: appID, apple: service, store: store, metrics: metrics, log: log).run()
        }
      }
    }
  }

  private func reloadPolicy() {
    do {
      if try policy.reloadIfChanged() { log.write(Log.Entry("policy-loaded")) }
    } catch {
      log.warn("policy-refused", "\(error); \(error.hint ?? "mend it"). The last good policy stays", level: .error)
    }
    metrics.set(.policyIsLoaded, to: policy.problem == nil ? 1 : 0)
  }

  private func checkStore() async {
    var problem: Refusal?
    do {
      try await store.ping()
    } catch {
      problem = Refusal(error)
    }
    let wasDown = storeProblem.withLock { earlier in
      defer { earlier = problem }
      return earlier != nil
    }
    metrics.set(.storeIsUp, to: problem == nil ? 1 : 0)
    if let problem, !wasDown { log.warn("store-down", problem.message, level: .error) }
    if problem == nil, wasDown { log.write(Log.Entry("store-up")) }
  }

  private func keepKeysAndCounts() async {
    var lastProblem: String?
    await Self.repeating(every: Self.tick) {
      do {
        try await keyring.maintain(at: Date())
        try await tally.flush(at: Date())
        lastProblem = nil
      } catch {
        let problem = Refusal(error).message
        if problem != lastProblem { log.warn("upkeep-failed", problem, level: .error) }
        lastProblem = problem
      }
    }
  }

  private static func repeating(every interval: Duration, _ work: () async -> Void) async {
    repeat { await work() } while (try? await Task.sleep(for: interval)) != nil
  }
}
