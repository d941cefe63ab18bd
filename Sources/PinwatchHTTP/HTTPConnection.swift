import CMicroHTTPD
import PinwatchSupport

/// A connection that libmicrohttpd lends to a callback. Only `resume` may be called from another thread.
struct HTTPConnection: @unchecked Sendable {
  private struct HeaderList {
    var headers: [ServerRequest.Header] = []
    var isReadable: Bool = true
  }

  private let pointer: OpaquePointer?

  var socket: Int32 { shim_http_socket(pointer) }
  var peer: IPAddress? { shim_http_peer(pointer).flatMap { IPAddress(socketAddress: $0) } }

  init(_ pointer: OpaquePointer?) {
    self.pointer = pointer
  }

  func hangUp() { SocketDeadlines.hangUp(socket) }
  func suspend() { MHD_suspend_connection(pointer) }
  func resume() { MHD_resume_connection(pointer) }

  func readHeaders() throws(RequestFault) -> [ServerRequest.Header] {
    var list = HeaderList()
    withUnsafeMutablePointer(to: &list) { list in
      shim_http_headers(
        pointer,
        { context, _, name, nameCount, value, valueCount in
          let name = UnsafeRawBufferPointer(start: name, count: nameCount)
          let list = context?.assumingMemoryBound(to: HeaderList.self)
          if name.isEmpty || name.contains(where: { $0 <= UInt8(ascii: " ") }) { list?.pointee.isReadable = false }
          list?.pointee.headers.append(
            ServerRequest.Header(name: name, value: UnsafeRawBufferPointer(start: value, count: valueCount)))
          return shim_http_result(true)
        }, list)
    }
    guard list.isReadable else { throw .malformed("a header has a space in its name") }
    return list.headers
  }

  /// False if the connection has to be dropped.
  func send(_ response: ServerResponse, thenCloses: Bool) -> Bool {
    guard let reply = shim_http_response(response.body, response.body.count) else { return false }
    defer { MHD_destroy_response(reply) }
    for (name, value) in response.headers + (thenCloses ? [("Connection", "close")] : []) {
      // Older versions refuse an empty value. Every reader drops the space.
      guard shim_http_add_header(reply, name, value.isEmpty ? " " : value) else { return false }
    }
    return MHD_queue_response(pointer, UInt32(response.status), reply) == shim_http_result(true)
  }
}
