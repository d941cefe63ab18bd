import CMicroHTTPD
import Dispatch
import PinwatchSupport

/// Owns one libmicrohttpd daemon, which speaks plain HTTP/1.1 on a thread of its own. It serves until `stop` is called.
package final class HTTPListener: @unchecked Sendable {
  private let socket: ListenSocket
  private let dispatcher: Dispatcher
  private let daemon: OpaquePointer
  private let drainTime: Duration
  private let watchdog: any DispatchSourceTimer

  package var address: ListenAddress { socket.address }
  /// Whether some request has begun and not ended.
  package var hasRequests: Bool { dispatcher.hasRequests }

  /// - Parameter executor: Where the handler runs. Nil for the threads that all tasks share.
  package init(
    at address: ListenAddress, limits: ListenerLimits, handler: any RequestHandler, executor: (any TaskExecutor)? = nil
  ) throws(PinwatchError) {
    socket = try ListenSocket(at: address)
    dispatcher = Dispatcher(handler: handler, limits: limits, executor: executor)
    drainTime = limits.transferTime
    guard let daemon = Self.startDaemon(on: socket, limits: limits, dispatcher: dispatcher) else {
      throw PinwatchError(
        .cannotWrite, "libmicrohttpd could not start on \(address)", hint: "check the limits on files and threads")
    }
    self.daemon = daemon
    // It has a queue of its own, so that it still runs when the tasks' threads are all busy.
    watchdog = DispatchSource.makeTimerSource(queue: DispatchQueue(label: "pinwatch.watchdog"))
    watchdog.schedule(deadline: .now(), repeating: limits.transferTime / .seconds(10))
    watchdog.setEventHandler(handler: dispatcher.deadlines.endOverdue)
    watchdog.resume()
  }

  /// Takes no more connections, and returns when the requests that had begun have been answered. Call it once.
  package func stop() async {
    MHD_quiesce_daemon(daemon)
    socket.turnClientsAway()
    dispatcher.load.withLock { $0.phase = .draining }
    let deadline = Deadline.now + drainTime
    await wait { !hasRequests || Deadline.now >= deadline }
    dispatcher.load.withLock { $0.phase = .closed }
    // The daemon must not be stopped while it has a connection suspended.
    await wait { dispatcher.load.withLock { $0.suspendedRequests == 0 } }
    watchdog.cancel()
    MHD_stop_daemon(daemon)
    Unmanaged.passUnretained(dispatcher).release()
  }

  private func wait(until condition: () -> Bool) async {
    while !condition() { try? await Task.sleep(for: .milliseconds(10)) }
  }

  private static func startDaemon(on socket: ListenSocket, limits: ListenerLimits, dispatcher: Dispatcher)
    -> OpaquePointer?
  {
    shim_http_start(
      socket.descriptor, UInt32(limits.connections), limits.headerBytes, Unmanaged.passRetained(dispatcher).toOpaque(),
      { context, connection, _, code in
        borrowDispatcher(context)?.connectionChanged(HTTPConnection(connection), isOpen: shim_http_has_started(code))
      },
      // This is the only callback that sees the target before it is decoded and its query cut off.
      { context, target, connection in
        borrowDispatcher(context)?.begin(
          target: target.map { String(cString: $0) } ?? "", on: HTTPConnection(connection))
        return nil
      },
      { context, connection, _, method, _, bytes, count, _ in
        guard let dispatcher = borrowDispatcher(context), let method, let count else { return shim_http_result(false) }
        let piece = UnsafeRawBufferPointer(start: bytes, count: count.pointee)
        count.pointee = 0
        return shim_http_result(
          dispatcher.advance(method: String(cString: method), piece: piece, on: HTTPConnection(connection)))
      }, { context, connection, _, _ in borrowDispatcher(context)?.end(on: HTTPConnection(connection)) })
  }
}

private func borrowDispatcher(_ context: UnsafeMutableRawPointer?) -> Dispatcher? {
  context.map { Unmanaged<Dispatcher>.fromOpaque($0).takeUnretainedValue() }
}
