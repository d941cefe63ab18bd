import Dispatch
import PinwatchSupport

/// Runs work in transactions, on a thread for each connection. A caller hears of its result only after the commit.
final class TransactionQueue: Sendable {
  private struct Job: Sendable {
    let queued: Deadline = .now
    /// Gives what tells the caller.
    let run: @Sendable (any SQLConnection) throws -> () -> Void
    let fail: @Sendable (any Error) -> Void
  }

  private struct Worker: @unchecked Sendable {
    let connection: any SQLConnection
  }

  /// A store that has stalled would otherwise make each waiting job sit out a timeout of its own.
  private static let longestWait: Duration = .seconds(4)

  /// Nil once it is closed.
  private let jobs: Locked<[Job]?> = Locked([])
  private let arrivals: DispatchSemaphore = DispatchSemaphore(value: 0)
  private let workers: DispatchGroup = DispatchGroup()
  /// Set by every transaction that fails.
  let hasFailed: Locked<Bool> = Locked(false)
  private let workerCount: Int
  private let groupSize: Int

  /// - Parameter groupSize: How many jobs may share one commit. If one of them fails, they all do.
  init(connections: [any SQLConnection], groupSize: Int) {
    self.groupSize = groupSize
    workerCount = connections.count
    for worker in connections.map(Worker.init) {
      DispatchQueue(label: "pinwatch.store").async(group: workers) { self.work(on: worker.connection) }
    }
  }

  func run<Value: Sendable>(_ work: @escaping @Sendable (any SQLConnection) throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { caller in
      let job = Job(
        run: { connection in
          let value = try work(connection)
          return { caller.resume(returning: value) }
        }, fail: { caller.resume(throwing: $0) })
      guard jobs.withLock({ $0?.append(job) }) != nil else { return job.fail(StoreError("the store is closed")) }
      arrivals.signal()
    }
  }

  /// Returns when the transactions that are under way have ended.
  func close() async {
    let dropped = jobs.withLock { $0.take() }
    for job in dropped ?? [] { job.fail(StoreError("the store is closed")) }
    for _ in 0..<workerCount { arrivals.signal() }
    await withCheckedContinuation { caller in workers.notify(queue: .global()) { caller.resume() } }
  }

  private func work(on connection: any SQLConnection) {
    while let group = nextGroup() {
      guard !group.isEmpty else { continue }
      do {
        var replies: [() -> Void] = []
        try connection.transaction { replies = try group.map { try $0.run(connection) } }
        for reply in replies { reply() }
      } catch {
        hasFailed.withLock { $0 = true }
        for job in group { job.fail(error) }
      }
    }
  }

  private func nextGroup() -> [Job]? {
    arrivals.wait()
    let oldest = Deadline.now - Self.longestWait
    let taken: (late: [Job], group: [Job])? = jobs.withLock { jobs in
      guard let waiting = jobs else { return nil }
      let timely = waiting.drop { $0.queued < oldest }
      jobs = Array(timely.dropFirst(groupSize))
      return (Array(waiting[..<timely.startIndex]), Array(timely.prefix(groupSize)))
    }
    for job in taken?.late ?? [] { job.fail(StoreError("the store is too slow, or has stalled")) }
    return taken?.group
  }
}
