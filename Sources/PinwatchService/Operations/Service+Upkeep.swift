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
      group.addTask { await watchStore() }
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

  private func watchStore() async {
    var wasUp = true
    await Self.repeating(every: Self.tick) {
      do {
        try await keyring.maintain(at: Date())
        try await tally.flush(at: Date())
        if !wasUp { log.write(Log.Entry("store-up")) }
        wasUp = true
      } catch {
        if wasUp { log.warn("store-down", Refusal(error).message, level: .error) }
        wasUp = false
      }
      metrics.set(.storeIsUp, to: wasUp ? 1 : 0)
    }
  }

  private static func repeating(every interval: Duration, _ work: () async -> Void) async {
    repeat { await work() } while (try? await Task.sleep(for: interval)) != nil
  }
}
