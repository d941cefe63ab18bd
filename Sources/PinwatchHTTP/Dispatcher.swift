import PinwatchSupport

/// What one client may cost.
package struct ListenerLimits: Sendable {
  package var bodyBytes: Int
  /// For the bodies of all the requests that are under way.
  package var allBodyBytes: Int = 16 << 20
  /// For the request line and the headers. More gets 431.
  package var headerBytes: Int = 32 << 10
  package var connections: Int = 1024
  /// To send a whole request, and again to take the answer.
  package var transferTime: Duration = .seconds(10)
  /// Between two requests. It is longer than nginx waits, so that the proxy is the one that closes.
  package var idleTime: Duration = .seconds(75)

  package init(bodyBytes: Int) {
    self.bodyBytes = bodyBytes
  }
}

/// One request on its way through the listener. Only the listener's thread touches it, except for the response.
private final class Exchange: @unchecked Sendable {
  let target: String
  let response: Locked<ServerResponse?> = Locked(nil)
  var request: ServerRequest?
  var fault: RequestFault?
  var heldBytes: Int = 0

  init(target: String) {
    self.target = target
  }
}

/// Gathers each request from libmicrohttpd's callbacks, and has the handler answer it on a task of its own.
final class Dispatcher: Sendable {
  enum Phase {
    case serving
    /// Requests are still answered, and each ends its connection.
    case draining
    case closed
  }

  struct Load {
    var phase: Phase = .serving
    var suspendedRequests: Int = 0
    var bodyBytes: Int = 0
  }

  /// libmicrohttpd 0.9 gives no answer at all once a query's parameters have filled the memory for headers.
  private static let parameterLimit: Int = 256

  let deadlines: SocketDeadlines = SocketDeadlines()
  let load: Locked<Load> = Locked(Load())
  private let handler: any RequestHandler
  private let limits: ListenerLimits
  private let executor: (any TaskExecutor)?
  /// By socket. libmicrohttpd does not report the end of a request that it could not parse, but does of its connection.
  private let exchanges: Locked<[Int32: Exchange]> = Locked([:])

  var hasRequests: Bool { exchanges.withLock { !$0.isEmpty } }

  init(handler: any RequestHandler, limits: ListenerLimits, executor: (any TaskExecutor)?) {
    self.executor = executor
    self.handler = handler
    self.limits = limits
  }

  func connectionChanged(_ connection: HTTPConnection, isOpen: Bool) {
    dropExchange(on: connection)
    deadlines.allow(isOpen ? limits.transferTime : nil, for: connection.socket)
  }

  func begin(target: String, on connection: HTTPConnection) {
    dropExchange(on: connection)
    exchanges.withLock { $0[connection.socket] = Exchange(target: target) }
    deadlines.allow(limits.transferTime, for: connection.socket)
    if target.utf8.count(where: { $0 == UInt8(ascii: "&") }) > Self.parameterLimit { connection.hangUp() }
  }

  /// It is called for the headers, for each piece of the body, for its end, and once more when there is a response.
  /// - Returns: False if the connection has to be dropped.
  func advance(method: String, piece: UnsafeRawBufferPointer, on connection: HTTPConnection) -> Bool {
    guard let exchange = exchanges.withLock({ $0[connection.socket] }) else { return false }
    if let response = exchange.response.withLock({ $0 }) {
      deadlines.allow(limits.transferTime, for: connection.socket)
      return connection.send(response, thenCloses: load.withLock { $0.phase != .serving })
    }
    do throws(RequestFault) {
      if exchange.request == nil {
        try readHead(of: exchange, method: method, on: connection)
      } else if !piece.isEmpty {
        take(piece, into: exchange)
      } else {
        try hand(exchange, on: connection)
      }
      return true
    } catch {
      return connection.send(handler.refuse(error), thenCloses: true)
    }
  }

  func end(on connection: HTTPConnection) {
    dropExchange(on: connection)
    deadlines.allow(limits.idleTime, for: connection.socket)
  }

  private func dropExchange(on connection: HTTPConnection) {
    guard let exchange = exchanges.withLock({ $0.removeValue(forKey: connection.socket) }) else { return }
    load.withLock { $0.bodyBytes -= exchange.heldBytes }
  }

  private func readHead(of exchange: Exchange, method: String, on connection: HTTPConnection) throws(RequestFault) {
    let request = ServerRequest(
      method: method, target: exchange.target, headers: try connection.readHeaders(), peer: connection.peer)
    guard try request.declaredLength() ?? 0 <= limits.bodyBytes else { throw .tooLarge(limit: limits.bodyBytes) }
    exchange.request = request
  }

  /// libmicrohttpd cannot answer in the middle of a body, so after a fault the rest is read and dropped.
  private func take(_ piece: UnsafeRawBufferPointer, into exchange: Exchange) {
    guard exchange.fault == nil else { return }
    let count = piece.count
    if count > limits.bodyBytes - exchange.heldBytes {
      exchange.fault = .tooLarge(limit: limits.bodyBytes)
    } else if count > limits.allBodyBytes - load.withLock({ $0.bodyBytes }) {
      exchange.fault = .busy
    } else {
      load.withLock { $0.bodyBytes += count }
      exchange.heldBytes += count
      exchange.request?.body += piece
    }
  }

  private func hand(_ exchange: Exchange, on connection: HTTPConnection) throws(RequestFault) {
    if let fault = exchange.fault { throw fault }
    guard let request = exchange.request else { throw .busy }
    try load.withLock { load throws(RequestFault) in
      guard load.phase != .closed else { throw .busy }
      load.suspendedRequests += 1
    }
    deadlines.allow(nil, for: connection.socket)
    connection.suspend()
    Task(executorPreference: executor) { [handler, load, slot = exchange.response] in
      let response = await handler.respond(to: request)
      slot.withLock { $0 = response }
      connection.resume()
      load.withLock { $0.suspendedRequests -= 1 }
    }
  }
}
