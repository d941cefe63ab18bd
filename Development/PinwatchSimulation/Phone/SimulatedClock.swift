import Foundation
import PinwatchClient
import PinwatchSupport

/// A clock that moves only when it is told to, so that nothing ever really waits.
package final class SimulatedClock: DeviceClock {
  private struct State {
    var trueTime: Date = Date()
    var error: TimeInterval = 0
    var sleepers: [UUID: (end: Date, alarm: AsyncStream<Void>.Continuation)] = [:]
  }

  private let state: Locked<State> = Locked(State())

  /// What the servers' clocks say.
  package var trueTime: Date { state.withLock { $0.trueTime } }
  package var now: Date { state.withLock { $0.trueTime + $0.error } }
  package var sleeperCount: Int { state.withLock { $0.sleepers.count } }

  package func advance(by seconds: TimeInterval) {
    state.withLock { state in
      state.trueTime += seconds
      for sleeper in state.sleepers.values where sleeper.end <= state.trueTime { sleeper.alarm.finish() }
    }
  }

  /// The user sets the phone's clock this far ahead of the true time.
  package func setError(_ seconds: TimeInterval) { state.withLock { $0.error = seconds } }

  package func sleep(seconds: TimeInterval) async throws {
    let id = UUID()
    let (rings, alarm) = AsyncStream.makeStream(of: Void.self)
    state.withLock { $0.sleepers[id] = ($0.trueTime + seconds, alarm) }
    for await _ in rings {}
    state.withLock { $0.sleepers[id] = nil }
    try Task.checkCancellation()
  }
}
