import Foundation
import PinwatchAttest
import PinwatchFuzz
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct SessionTransport: AppleTransport {
  private final class NoRedirects: NSObject, URLSessionTaskDelegate {
    func urlSession(
      _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
      newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) { completionHandler(nil) }
  }

  private let session = URLSession(configuration: .ephemeral, delegate: NoRedirects(), delegateQueue: nil)

  func post(to url: String, headers: [String: String], body: Data) async throws -> (status: Int, body: Data) {
    guard let url = URL(string: url) else { throw URLError(.badURL) }
    var request = URLRequest(url: url, timeoutInterval: 10)
    request.httpMethod = "POST"
    request.allHTTPHeaderFields = headers
    request.httpBody = body
    let (data, response) = try await session.data(for: request)
    guard let response = response as? HTTPURLResponse else { throw URLError(.badServerResponse) }
    return (status: response.statusCode, body: data)
  }
}

/// The transport above is the one in `docs/apple-services.md`. Here it talks to the stand-in over loopback.
struct AppleTransportTests {
  let authority: LabAttestAuthority
  let apple: LabApple
  let server: HTTPServer
  let credentials: AppleCredentials

  init() throws {
    authority = try LabAttestAuthority()
    apple = try LabApple(authority: authority)
    server = try HTTPServer(apple.answer)
    credentials = try AppleCredentials(teamID: apple.teamID, keyID: apple.keyID, privateKeyPEM: apple.privateKeyPEM)
  }

  @Test func theDocsShowThisTransport() throws {
    let page = try Files.read(Paths.join(repository, "docs/apple-services.md"), limit: .max).text
    let start = try #require(page.firstRange(of: "struct SessionTransport"))
    let shown = page[start.lowerBound...].prefix { $0 != "`" }
    #expect(try Files.read(#filePath, limit: .max).holds(String(shown)))
  }

  @Test func aReceiptIsRenewedAndA304IsNoRedirect() async throws {
    let device = try LabDevice(authority)
    let key = EnrolledKey(
      id: Data(device.keyID), appID: LabDevice.appID, environment: .production, account: "ann",
      publicKey: Data(device.point), receipt: Data(try device.receipt()), counter: 0)
    var service = FraudMetricService(
      credentials: credentials, verifier: AttestVerifier(appID: key.appID), roots: try AttestRoots(authority),
      transport: SessionTransport())
    service.baseURL = server.url
    apple.riskMetric = 6
    let first = await service.refresh(key)
    guard case .renewed(let receipt) = first else { throw LabError("\(first)") }
    #expect(receipt.riskMetric == 6)

    apple.replyNext(.notModified)
    let second = await service.refresh(key)
    guard case .tooSoon = second else { throw LabError("\(second)") }
    #expect(server.requests.count == 2)
  }

  @Test func bitsAreKeptAndARedirectIsNotFollowed() async throws {
    var service = DeviceCheckService(credentials: credentials, environment: .production, transport: SessionTransport())
    service.baseURL = server.url
    try await service.setBits(of: Data([1]), bit0: false, bit1: true)
    #expect(try await service.bits(of: Data([1]))?.bit1 == true)

    apple.replyNext(HTTPServer.Reply(status: 307, headers: ["Location": server.url + "/elsewhere"]))
    let error = await #expect(throws: DeviceCheckError.self) { try await service.validate(Data([1])) }
    #expect(error?.description == "Apple answered 307 [status]")
    #expect(server.requests.count == 3)
  }
}
