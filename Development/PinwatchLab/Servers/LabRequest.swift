import PinwatchFormats
import PinwatchSupport

/// An HTTP request that goes out exactly as it is written, on a connection of its own.
package struct LabRequest: Sendable {
  package var method: String
  package var target: String
  package var headers: [String: String]
  package var body: [UInt8]

  package init(_ method: String, _ target: String, headers: [String: String] = [:], body: [UInt8] = []) {
    self.method = method
    self.target = target
    self.headers = headers
    self.body = body
  }

  package init(post target: String, _ json: KeyValuePairs<String, DocumentValue?>, headers: [String: String] = [:]) {
    self.init("POST", target, headers: headers, body: Array(DocumentValue.object(json).json.utf8))
  }

  package var bytes: [UInt8] {
    let usual = ["Host": "127.0.0.1", "Connection": "close", "Content-Length": String(body.count)]
    let lines = usual.merging(headers) { _, own in own }.map { "\($0): \($1)\r\n" }
    return Array("\(method) \(target) HTTP/1.1\r\n\(lines.joined())\r\n".utf8) + body
  }

  package func send(to port: UInt16) throws -> LabResponse { try Self.race([(self, port)])[0] }

  /// Sends all but the last byte of each, then all the last bytes, and only then reads the answers.
  package static func race(_ requests: [(request: LabRequest, port: UInt16)]) throws -> [LabResponse] {
    let connections = try requests.map { (try Connection(to: "127.0.0.1", port: $0.port), $0.request.bytes) }
    for (connection, bytes) in connections { connection.send(bytes.dropLast()) }
    for (connection, bytes) in connections { connection.send(bytes.suffix(1)) }
    return try connections.map { try LabResponse(from: $0.0) }
  }
}

package struct LabResponse: Sendable, CustomStringConvertible {
  package let status: Int
  /// By their names in lower case.
  package let headers: [String: String]
  package let body: [UInt8]

  /// Null unless the body is JSON.
  package var json: DocumentValue { (try? JSONReader.read(body, file: "reply")) ?? .null }
  package var description: String { "\(status) \(headers) \(body.text)" }

  /// Reads an answer whose body has a length, or ends with the connection.
  package init(from connection: Connection) throws {
    try self.init(head: connection.receiveHead()) { connection.receiveBody(count: $0) }
  }

  init(head: [String], readBody: (_ count: Int) -> [UInt8]) throws {
    guard let status = head.first?.split(separator: " ").dropFirst().first.flatMap({ Int($0) }) else {
      throw LabError("the connection ended with no answer")
    }
    self.status = status
    let pairs = head.dropFirst().compactMap { $0.splitOnce(at: ":") }.map { ($0.before.lowercased(), $0.after.trimmed) }
    headers = Dictionary(pairs) { "\($0), \($1)" }
    let length = [204, 304].contains(status) ? 0 : headers["content-length"].flatMap { Int($0) }
    body = readBody(length ?? .max)
  }

  /// A member of its JSON, which has to be there.
  package func text(_ key: String) throws -> String {
    guard let text = json[key]?.string else { throw LabError("no '\(key)' in: \(self)") }
    return text
  }
}
