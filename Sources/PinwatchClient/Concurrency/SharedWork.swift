/// Work that runs once, however many callers want it at the same time. An actor alone would not do, since other
/// callers enter it at every `await`. A failure is not kept: the next caller starts afresh.
final class SharedWork<Value: Sendable>: Sendable {
  private let running: Locked<Task<Value, any Error>?> = Locked(nil)

  /// The run that is under way, if there is one.
  var current: Task<Value, any Error>? { running.withLock { $0 } }

  /// The run that is under way, or else a new one.
  @discardableResult
  func join(orStart work: @escaping @Sendable () async throws -> Value) -> Task<Value, any Error> {
    running.withLock { task in
      let joined =
        task
        ?? Task { [running] in
          defer { running.withLock { $0 = nil } }
          return try await work()
        }
      task = joined
      return joined
    }
  }
}
