import Foundation
import PinwatchClient
import PinwatchCore
import PinwatchLab
import PinwatchPKI
import PinwatchSimulation
import PinwatchSupport

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A phone that trusts two roots, an API under the first, and a host for updates and reports.
final class PinningFixture: Sendable {
  static let host = "api.example.test"

  let phone: SimulatedPhone
  let harbour: LabCertificate
  let summit: LabCertificate
  let server: TLSServer
  let pinServer: SimulatedPinServer
  let everydayKey: P256PrivateKey
  let offlineKey: P256PrivateKey
  let failures = Locked<[PinningFailure]>([])

  init() throws {
    phone = try SimulatedPhone()
    harbour = try .root("Harbour Root")
    summit = try .root("Summit Root")
    server = try TLSServer([harbour.server(Self.host, "*.\(Self.host)")])
    pinServer = try SimulatedPinServer(on: phone.internet)
    everydayKey = try .generate()
    offlineKey = try .generate()
    phone.internet.trust([harbour, summit])
    for host in [Self.host, "eu.\(Self.host)"] { phone.internet.serve(host, tls: server) { _ in try Reply(200) } }
  }

  var policy: PinningPolicy { PinningPolicy(domains: [.pinned(Self.host, pins: [.ca(harbour.pin)])]) }

  /// The app, launched with updates and reports.
  func launch(
    _ policy: PinningPolicy? = nil, mode: Pinning.Mode = .enforce, keys: [P256PrivateKey]? = nil,
    minimumSerial: Int64 = 1, lifeline: Lifeline = Lifeline()
  ) throws -> Pinning {
    let texts = (keys ?? [everydayKey, offlineKey]).map {
      armoured($0.publicKey.subjectPublicKeyInfo, as: "PUBLIC KEY")
    }
    return try Pinning(
      policy: policy ?? self.policy, mode: mode,
      updates: PinUpdateSource(url: pinServer.updateURL, publicKeys: texts, minimumSerial: minimumSerial),
      reportURL: pinServer.reportURL, onFailure: { [failures] failure in failures.withLock { $0.append(failure) } },
      on: phone.launch(lifeline: lifeline))
  }

  func moveServer(to root: LabCertificate) throws { server.rotate(to: [try root.server(Self.host, "*.\(Self.host)")]) }

  /// An update that pins one root, and lives for thirty days.
  func update(
    _ serial: Int64, pinning root: LabCertificate, mode: PinUpdate.Mode = .enforce, by key: P256PrivateKey? = nil,
    app: String = SimulatedPhone.bundleID, change: (inout PinUpdate) -> Void = { _ in }
  ) throws -> [UInt8] {
    let entries = [Pin(base64: root.pin)].compactMap { $0 }.map { PinUpdate.Entry(pin: $0, kind: .ca) }
    let domain = PinUpdate.Domain(name: HostName(ascii: Self.host), includeSubdomains: false, entries: entries)
    let now = phone.clock.trueTime
    var update = PinUpdate(
      app: app, serial: serial, issued: now, expiry: now + 30 * .day, mode: mode, domains: [domain])
    change(&update)
    let key = key ?? everydayKey
    let signed = try SignedUpdate(signing: update, as: key.publicKey, using: phone.cryptography, sign: key.rawSignature)
    return Array(signed.text.utf8)
  }

  @discardableResult
  func deliver(_ update: [UInt8], to pinning: Pinning) async throws -> Pinning.Status {
    await pinning.finishChores()
    pinServer.publish(update)
    return try await pinning.refresh()
  }

  /// Nil if the request got through. Updates and reports have been dealt with when it returns.
  func refusal(by pinning: Pinning, of host: String = PinningFixture.host) async throws -> PinningFailure.Reason? {
    var reason: PinningFailure.Reason?
    do {
      _ = try await pinning.data(for: URLRequest(url: URL(checking: "https://\(host)/")))
    } catch let failure as PinningFailure {
      reason = failure.reason
    }
    await pinning.finishChores()
    return reason
  }
}
