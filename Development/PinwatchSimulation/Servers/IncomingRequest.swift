import Foundation
import PinwatchAttest
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A request as a backend sees it. It cuts up the URL's text itself, so that it shares no mistake with the client.
struct IncomingRequest {
  struct Unreadable: Error {}

  let parts: AttestRequest
  /// The URL up to its query.
  let address: String
  private let request: URLRequest

  var account: String { request.value(forHTTPHeaderField: SimulatedBackend.accountHeader) ?? "" }

  init(_ request: URLRequest) {
    self.request = request
    let url = (request.url?.absoluteString ?? "").prefix { $0 != "#" }
    address = String(url.prefix { $0 != "?" })
    let path = url.trimmingPrefix("https://").drop { $0 != "/" }
    parts = AttestRequest(method: request.httpMethod ?? "GET", path: String(path), body: request.httpBody ?? Data())
  }

  func header(_ name: String) throws -> String {
    guard let value = request.value(forHTTPHeaderField: name) else { throw Unreadable() }
    return value
  }

  func bytes(inHeader name: String) throws -> Data {
    guard let bytes = Data(base64Encoded: try header(name)) else { throw Unreadable() }
    return bytes
  }

  func json<Value: Decodable>(_ type: Value.Type) throws -> Value {
    guard let value = try? WireJSON.decode(type, from: parts.body) else { throw Unreadable() }
    return value
  }
}
