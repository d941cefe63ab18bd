import Foundation

struct TimedOut: Error {}

extension Task where Failure == any Error {
  /// Like `value`, but the caller stops waiting when it is cancelled. The task itself goes on.
  func waitForValue() async throws -> Success {
    try await waitForValue { _ in }
  }

  /// The same, and the caller also stops with `TimedOut` after a time.
  func waitForValue(atMost seconds: TimeInterval, on clock: any DeviceClock) async throws -> Success {
    try await waitForValue { giveUp in
      try await clock.sleep(seconds: seconds)
      giveUp()
    }
  }

  private func waitForValue(timer: @escaping @Sendable (_ giveUp: @Sendable () -> Void) async throws -> Void)
    async throws -> Success
  {
    // A task group would wait for a child that ignores cancellation, as Apple's calls do. A stream does not.
    let (outcomes, continuation) = AsyncThrowingStream.makeStream(of: Success.self)
    Task<Void, Never> { continuation.yield(with: await self.result) }
    let timing = Task<Void, any Error> { try await timer { continuation.finish(throwing: TimedOut()) } }
    defer { timing.cancel() }
    for try await value in outcomes { return value }
    throw _Concurrency.CancellationError()
  }
}
