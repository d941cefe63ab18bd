import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The parts of a request that signatures cover, as they will go on the wire.
struct RequestParts: Sendable {
  let method: String
  /// With its query, and still percent-encoded. `URL.path` would decode it and drop a final slash.
  let path: String
  let query: String?
  /// The URL with no user, query or fragment, which is DPoP's `htu`.
  let address: String
  let body: Data

  init(_ request: URLRequest) throws(ClientSetupError) {
    guard var components = request.url.flatMap({ URLComponents(url: $0, resolvingAgainstBaseURL: true) }),
      components.scheme != nil, components.host != nil
    else { throw ClientSetupError("a request that is signed or sealed needs a URL with a scheme and a host") }
    guard request.httpBodyStream == nil else {
      throw ClientSetupError("a streamed body cannot be signed or sealed; put the bytes in httpBody")
    }
    method = request.httpMethod ?? "GET"
    guard !method.isEmpty, method.utf8.allSatisfy({ $0 > UInt8(ascii: " ") }) else {
      throw ClientSetupError("the request's httpMethod is empty or holds white space; use a word such as POST")
    }
    if components.percentEncodedPath.isEmpty { components.percentEncodedPath = "/" }
    query = components.percentEncodedQuery
    path = components.percentEncodedPath + (query.map { "?\($0)" } ?? "")
    components.user = nil
    components.password = nil
    components.query = nil
    components.fragment = nil
    address = components.string ?? ""
    body = request.httpBody ?? Data()
  }
}
