import Foundation
import PinwatchClient
import PinwatchLab

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension SimulatedInternet {
  /// Leads to a real nginx. `URLSession` on Linux can neither trust a lab root nor show its chain, so the handshake
  /// that the pins judge is made with nginx's TLS port, and the request then goes to its plain one.
  package func serve(through proxy: LabProxy) {
    let transport = URLSessionTransport { _, answer in answer(.cancelAuthenticationChallenge, nil) }
    trust([proxy.root])
    serve(LabProxy.host, tlsPort: proxy.tlsPort) { request in
      let target = (request.url?.absoluteString ?? "").trimmingPrefix("https://\(LabProxy.host)")
      var local = request
      local.url = try URL(checking: "http://127.0.0.1:\(proxy.plainPort)\(target)")
      local.setValue(LabProxy.host, forHTTPHeaderField: "Host")
      return try await transport.send(local, options: TransportOptions { false })
    }
  }
}
