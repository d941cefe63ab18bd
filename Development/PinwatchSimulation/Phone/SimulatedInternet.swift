import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSupport

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The servers that a phone can reach. TLS handshakes are real, on loopback. HTTP is a call within the process,
/// unless it is served through a proxy.
package final class SimulatedInternet: Sendable {
  package typealias Site = @Sendable (URLRequest) async throws -> Reply
  /// Stands between the phone and every site, and can lose, change or hold up what passes.
  package typealias Meddler = @Sendable (URLRequest, _ deliver: Site) async throws -> Reply

  private struct State {
    var sites: [String: Site] = [:]
    var tlsPorts: [String: UInt16] = [:]
    var roots: [LabCertificate] = []
    var meddler: Meddler?
    var requests: [URLRequest] = []
  }

  private let state: Locked<State> = Locked(State())

  /// Every request that left the phone.
  package var requests: [URLRequest] { state.withLock { $0.requests } }

  package func serve(_ host: String, tls: TLSServer? = nil, _ site: @escaping Site) {
    // The server stops when it is released, so the site holds on to it.
    serve(host, tlsPort: tls?.port) { request in
      defer { withExtendedLifetime(tls) {} }
      return try await site(request)
    }
  }

  func serve(_ host: String, tlsPort: UInt16?, _ site: @escaping Site) {
    state.withLock { state in
      state.sites[host] = site
      state.tlsPorts[host] = tlsPort
    }
  }

  /// Sets the roots that the phone's system trusts.
  package func trust(_ roots: [LabCertificate]) { state.withLock { $0.roots = roots } }

  package func meddle(_ meddler: Meddler?) { state.withLock { $0.meddler = meddler } }

  /// Asks the judge and then the system, as `URLSession` does. A site with no TLS server is taken to be sound.
  func connect(to url: URL, judgedBy judge: (any ConnectionJudge)?) throws {
    let host = url.host() ?? ""
    let (port, roots) = state.withLock { ($0.tlsPorts[host], $0.roots) }
    guard let port else { return }
    let handshake = try LabHandshake(with: host, port: port, roots: roots)
    let chain = EvaluatedChain(isTrusted: handshake.isTrusted, certificates: handshake.path.map { Data($0) })
    guard judge?.allowsConnection(to: host, port: url.port ?? 443, evaluate: { chain }) != false else {
      throw URLError(.cancelled, userInfo: [NSURLErrorFailingURLErrorKey: url])
    }
    guard handshake.isTrusted else { throw URLError(.serverCertificateUntrusted) }
  }

  func deliver(_ request: URLRequest) async throws -> Reply {
    let (site, meddler) = state.withLock { state in
      state.requests.append(request)
      return (state.sites[request.url?.host() ?? ""], state.meddler)
    }
    guard let site else { throw URLError(.cannotFindHost) }
    guard let meddler else { return try await site(request) }
    return try await meddler(request, site)
  }
}

extension Reply {
  package init(_ status: Int, _ body: Data = Data(), headers: [String: String] = [:]) throws {
    let response = HTTPURLResponse(url: URL(filePath: "/"), statusCode: status, httpVersion: nil, headerFields: headers)
    guard let response else { throw LabError("\(status) is not a status") }
    self.init(body: body, response: response)
  }

  /// A refusal in the server's form.
  package init(_ status: Int, error word: String, headers: [String: String] = [:]) throws {
    try self.init(status, Data(#"{"error":"\#(word)"}"#.utf8), headers: headers)
  }
}
