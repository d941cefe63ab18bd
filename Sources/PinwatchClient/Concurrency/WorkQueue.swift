/// Runs asynchronous work one piece at a time, in the order in which it was asked for.
final class WorkQueue: Sendable {
  private let last: Locked<Task<Void, Never>?> = Locked(nil)

  /// A caller that is cancelled stops waiting at once, and its work is cancelled or never begun.
  func run<Value: Sendable>(_ work: @escaping @Sendable () async throws -> Value) async throws -> Value {
    try Task.checkCancellation()
    let task = last.withLock { last in
      let task = Task { [previous = last] in
        await previous?.value
        try Task.checkCancellation()
        return try await work()
      }
      last = Task { _ = await task.result }
      return task
    }
    return try await withTaskCancellationHandler(operation: { try await task.waitForValue() }, onCancel: task.cancel)
  }
}

/// The queues and pauses that all the library's objects in one process share, so that two of them cannot race for what
/// is stored, and a new one cannot skip a wait.
package final class ProcessQueues: Sendable {
  private let queues: Locked<[String: WorkQueue]> = Locked([:])
  private let backOffs: Locked<[String: BackOff]> = Locked([:])

  package init() {}

  func queue(named name: String) -> WorkQueue {
    queues.withLock { queues in
      let queue = queues[name] ?? WorkQueue()
      queues[name] = queue
      return queue
    }
  }

  func backOff(named name: String, on clock: any DeviceClock) -> BackOff {
    backOffs.withLock { backOffs in
      let backOff = backOffs[name] ?? BackOff(clock: clock)
      backOffs[name] = backOff
      return backOff
    }
  }
}
