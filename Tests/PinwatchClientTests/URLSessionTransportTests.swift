import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSimulation
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The real `URLSession`, against a server on loopback.
@Suite struct URLSessionTransportTests {
  private let server: HTTPServer
  private let transport = URLSessionTransport { _, completion in completion(.performDefaultHandling, nil) }

  init() throws {
    server = try HTTPServer { request in
      switch request.path {
      case "/moved": HTTPServer.Reply(status: 302, headers: ["Location": "/large"])
      case "/large": HTTPServer.Reply(repeatElement(7, count: 300_000))
      case "/short": HTTPServer.Reply(headers: ["Content-Length": "100"], [1, 2, 3])
      default: HTTPServer.Reply(status: 201, request.body)
      }
    }
  }

  private func get(_ path: String, _ options: TransportOptions = TransportOptions()) async throws -> Reply {
    try await transport.send(URLRequest(url: URL(checking: server.url + path)), options: options)
  }

  @Test func thePathAndTheBodyGoOutAsTheyAreSigned() async throws {
    var request = URLRequest(url: try URL(checking: server.url + "/a%2Fb%20c/?q=%26+#top"))
    request.httpMethod = "POST"
    request.httpBody = Data([0xff, 0])
    let reply = try await transport.send(request, options: TransportOptions())
    #expect(reply.response.statusCode == 201)
    #expect(reply.body == Data([0xff, 0]))
    #expect(server.requests.map(\.target) == ["/a%2Fb%20c/?q=%26+"])
  }

  @Test func aBodyIsReadUpToItsLimit() async throws {
    #expect(try await get("/large", TransportOptions(sizeLimit: 300_000)).body.count == 300_000)
    let error = try await failure(URLError.self) { try await get("/large", TransportOptions(sizeLimit: 299_999)) }
    #expect(error.code == .dataLengthExceedsMaximum)
  }

  @Test func aBodyThatIsCutShortIsAnError() async throws {
    _ = try await failure(URLError.self) { try await get("/short") }
  }

  @Test func aRedirectIsFollowedOnlyIfAllowed() async throws {
    #expect(try await get("/moved", TransportOptions { false }).response.statusCode == 302)
    #expect(server.requests.map(\.path) == ["/moved"])
    #expect(try await get("/moved").body.count == 300_000)
  }
}
