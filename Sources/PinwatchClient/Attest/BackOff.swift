import Foundation

/// Repeats an error for a while in place of doing the work again. No failure is final.
final class BackOff: Sendable {
  private struct Pause {
    let error: AttestError
    let start: Date
    let length: TimeInterval
  }

  static let longestPause: TimeInterval = 3600
  private static let firstPause: TimeInterval = 10

  private let clock: any DeviceClock
  private let last: Locked<Pause?> = Locked(nil)

  init(clock: any DeviceClock) {
    self.clock = clock
  }

  /// Throws while a pause lasts.
  func check() throws(AttestError) {
    if let error = last.withLock({ remainder(of: $0) }) { throw error }
  }

  /// Starts a pause, unless one is running. It lasts for the error's `retryAfter`, or else about twice as long as the
  /// one before, if that ended in the last hour. The result is the error, with the time that is left.
  func pause(after error: AttestError) -> AttestError {
    last.withLock { last in
      if let running = remainder(of: last) { return running }
      let recent = last.flatMap { $0.start.isWithin($0.length + Self.longestPause, before: clock.now) ? $0 : nil }
      // The random part keeps all the installs that one outage hit from coming back together.
      let grown = max(Self.firstPause, 2 * (recent?.length ?? 0)) * .random(in: 1...1.25)
      last = Pause(error: error, start: clock.now, length: min(error.retryAfter ?? grown, Self.longestPause))
      return remainder(of: last) ?? error
    }
  }

  private func remainder(of pause: Pause?) -> AttestError? {
    let now = clock.now
    guard let pause, pause.start.isWithin(pause.length, before: now) else { return nil }
    var error = pause.error
    error.retryAfter = pause.length - now.timeIntervalSince(pause.start)
    return error
  }
}
