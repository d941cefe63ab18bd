import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Ends connections that take too long. libmicrohttpd's own timeout starts again at every byte, so it never ends one
/// that drips them.
final class SocketDeadlines: Sendable {
  private let deadlines: Locked<[Int32: Deadline]> = Locked([:])

  /// With nil, the socket is left alone. That has to be so before it is closed, since its number is then used again.
  func allow(_ time: Duration?, for socket: Int32) {
    deadlines.withLock { $0[socket] = time.map { .now + $0 } }
  }

  func endOverdue() {
    let now = Deadline.now
    deadlines.withLock { deadlines in
      for (socket, deadline) in deadlines where deadline <= now { Self.hangUp(socket) }
    }
  }

  /// Once a file has reached `SHUT_RDWR` through libmicrohttpd's header, a release build no longer finds it in Glibc.
  static func hangUp(_ socket: Int32) { shutdown(socket, Int32(SHUT_RDWR)) }
}
