import PinwatchSupport

/// One whole request, as it was sent.
package struct ServerRequest: Sendable {
  /// A header that matters is there twice, or is not text.
  package struct UnusableHeader: Error {
    package let name: String
  }

  package struct Header: Sendable {
    /// In lower case.
    let name: String
    let value: String
    /// False if it has control characters, or bytes that are not UTF-8. Mending those would make two accounts alike.
    let isText: Bool

    init(name: UnsafeRawBufferPointer, value: UnsafeRawBufferPointer) {
      let (space, tab) = (UInt8(ascii: " "), UInt8(ascii: "\t"))
      let end = value.lastIndex { $0 != space && $0 != tab }.map { $0 + 1 } ?? 0
      let trimmed = UnsafeRawBufferPointer(rebasing: value[..<end])
      self.name = String(decoding: name, as: UTF8.self).lowercased()
      self.value = String(decoding: trimmed, as: UTF8.self)
      isText = trimmed.allSatisfy { $0 >= space || $0 == tab } && self.value.utf8.elementsEqual(trimmed)
    }
  }

  package let method: String
  /// The path and the query, still percent-encoded.
  package let target: String
  package let peer: IPAddress?
  package var body: [UInt8] = []
  private let headers: [Header]

  package var path: String { String(Substring(target.utf8.prefix { $0 != UInt8(ascii: "?") })) }

  init(method: String, target: String, headers: [Header], peer: IPAddress?) {
    self.method = method
    self.target = target
    self.headers = headers
    self.peer = peer
  }

  /// Two values are refused, since the proxy in front may have gone by the other one.
  /// - Parameter name: In lower case.
  package func header(_ name: String) throws(UnusableHeader) -> String? {
    let found = headers.filter { $0.name == name }
    guard found.count <= 1, found.allSatisfy(\.isText) else { throw UnusableHeader(name: name) }
    return found.first?.value
  }

  /// - Parameter name: In lower case.
  package func values(of name: String) -> [String] { headers.filter { $0.name == name }.map(\.value) }
}

package struct ServerResponse: Sendable {
  package var status: Int
  package var headers: [(name: String, value: String)]
  package var body: [UInt8]

  package init(_ status: Int, headers: [(name: String, value: String)] = [], body: [UInt8] = []) {
    self.status = status
    self.headers = headers
    self.body = body
  }
}

/// What a listener hands its requests to.
package protocol RequestHandler: Sendable {
  /// It has to return in a bounded time, since a listener cannot stop until it has.
  func respond(to request: ServerRequest) async -> ServerResponse
  /// The answer to a request that the listener does not pass on. It must not block.
  func refuse(_ fault: RequestFault) -> ServerResponse
}

package enum RequestFault: Error, Sendable {
  case malformed(String)
  case tooLarge(limit: Int)
  /// The listener has no room for the body now, or is stopping.
  case busy
}
