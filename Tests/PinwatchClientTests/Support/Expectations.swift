import Foundation
import PinwatchSupport
import Testing

/// The error of some work, which has to fail with that type.
func failure<Failure: Error>(
  _ type: Failure.Type, sourceLocation: SourceLocation = #_sourceLocation, of work: () async throws -> Any
) async throws -> Failure {
  try await #require(throws: type, sourceLocation: sourceLocation) { try await work() }
}

/// Runs the same work in many tasks at once.
func concurrently<Value: Sendable>(_ count: Int, _ work: @escaping @Sendable (Int) async throws -> Value) async
  -> [Result<Value, any Error>]
{
  let tasks = (0..<count).map { index in Task { try await work(index) } }
  var results: [Result<Value, any Error>] = []
  for task in tasks { results.append(await task.result) }
  return results
}

/// Lets other tasks run until they have brought something about. The bound only keeps a broken test from hanging.
func waitUntil(sourceLocation: SourceLocation = #_sourceLocation, _ condition: () -> Bool) async throws {
  for _ in 0..<60_000 where !condition() { try await Task.sleep(for: .milliseconds(2)) }
  try #require(condition(), sourceLocation: sourceLocation)
}

/// Holds up whoever waits at it, until it is opened.
final class Gate: Sendable {
  private let opening: Task<Void, Never>
  private let signal: AsyncStream<Void>.Continuation

  init() {
    let (stream, signal) = AsyncStream.makeStream(of: Void.self)
    self.signal = signal
    opening = Task { for await _ in stream {} }
  }

  func wait() async { await opening.value }
  func open() { signal.finish() }
}

func jsonObject(_ data: Data) throws -> [String: Any] {
  try #require(try JSONSerialization.jsonObject(with: data) as? [String: Any])
}

extension Locked {
  var current: Value { withLock { $0 } }
}
