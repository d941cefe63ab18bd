import PinwatchFormats
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A plain HTTP server on loopback.
package final class HTTPServer: Sendable {
  /// What a client sent.
  package struct Request: Sendable {
    package var method: String = "GET"
    /// The path and the query.
    package let target: String
    package let headers: [String]
    package var body: [UInt8] = []

    package init(target: String, headers: [String] = []) {
      self.target = target
      self.headers = headers
    }

    package var path: String { String(target.prefix { $0 != "?" }) }

    /// Every copy of a header, in any case.
    package func values(of name: String) -> [String] {
      headers.compactMap { $0.splitOnce(at: ":") }.filter { $0.before.lowercased() == name.lowercased() }
        .map(\.after.trimmed)
    }

    /// A query parameter, decoded as a server would: a bare `+` is a space.
    package subscript(name: String) -> String? {
      let spaced = target.replacing("+", with: "%20")
      return URLComponents(string: spaced)?.queryItems?.first { $0.name == name }?.value
    }
  }

  /// What to send back. Its headers take the place of the usual ones, so that it can lie about its length.
  package struct Reply: Sendable {
    let status: Int
    let headers: [String: String]
    package var body: [UInt8]

    package init(status: Int = 200, headers: [String: String] = [:], _ body: some Sequence<UInt8> = []) {
      self.status = status
      self.headers = headers
      self.body = Array(body)
    }

    package init(json: DocumentValue) {
      self.init(json.json.utf8)
    }
  }

  private let listener: Listener
  private let journal: Journal<Request> = Journal()

  package var port: UInt16 { listener.port }
  package var url: String { "http://127.0.0.1:\(listener.port)" }
  package var requests: [Request] { journal.entries }

  package init(_ answer: @escaping @Sendable (Request) -> Reply) throws {
    listener = try Listener { [journal] connection in
      guard let request = Self.receiveRequest(on: connection) else { return }
      journal.add(request)
      Self.send(answer(request), on: connection)
    }
  }

  private static func receiveRequest(on connection: Connection) -> Request? {
    let head = connection.receiveHead()
    guard let target = head.first?.split(separator: " ").dropFirst().first else { return nil }
    var request = Request(target: String(target), headers: Array(head.dropFirst()))
    request.method = String(head[0].prefix { $0 != " " })
    let prefix = "Content-Length: "
    if let header = head.first(where: { $0.hasPrefix(prefix) }), let length = Int(header.dropFirst(prefix.count)) {
      request.body = connection.receiveBody(count: length)
    }
    return request
  }

  private static func send(_ reply: Reply, on connection: Connection) {
    var headers = ["Content-Length": String(reply.body.count), "Connection": "close"]
    headers.merge(reply.headers) { _, own in own }
    var head = "HTTP/1.1 \(reply.status) Lab\r\n"
    for (name, value) in headers {
      head += "\(name): \(value)\r\n"
    }
    connection.send(Array((head + "\r\n").utf8) + reply.body)
  }
}
