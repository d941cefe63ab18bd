import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSupport

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A host that hands out one pin update, and collects failure reports.
package final class SimulatedPinServer: Sendable {
  package static let host: String = "pins.example.test"

  package let updateURL: URL
  package let reportURL: URL
  private let update: Locked<Data?> = Locked(nil)
  private let received: Locked<[Data]> = Locked([])

  package var reports: [Data] { received.withLock { $0 } }

  package init(on internet: SimulatedInternet, tls: TLSServer? = nil) throws {
    updateURL = try URL(checking: "https://\(Self.host)/v1/pins/\(SimulatedPhone.bundleID)")
    reportURL = try URL(checking: "https://\(Self.host)/v1/reports")
    internet.serve(Self.host, tls: tls) { [update, received] request in
      guard let report = request.httpBody else {
        return try update.withLock { $0 }.map { try Reply(200, $0) } ?? Reply(404)
      }
      received.withLock { $0.append(report) }
      return try Reply(204)
    }
  }

  package func publish(_ bytes: some Sequence<UInt8>) { update.withLock { $0 = Data(bytes) } }
}

extension URL {
  package init(checking text: String) throws {
    guard let url = URL(string: text) else { throw LabError("'\(text)' is not a URL") }
    self = url
  }
}
