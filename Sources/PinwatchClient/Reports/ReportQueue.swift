import Foundation
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Keeps failure reports in a file until they can be sent, since the network that failed may not carry them.
final class ReportQueue: Sendable {
  private struct Entry: Codable {
    let fingerprint: String
    /// When the failure was seen, or once it is sent, when that was.
    var time: Date
    /// Nil once it is sent. The entry then stays for a day, so that the same failure is not sent again.
    var json: String?
  }

  private struct State {
    /// Nil until the file has been read.
    var entries: [Entry]?
    var lastFailedSend: Date?
  }

  private static let fileName: String = "reports.json"
  private static let day: TimeInterval = 86_400
  private static let longestWait: TimeInterval = 7 * day
  private static let retryInterval: TimeInterval = 60
  /// An interceptor can make a new certificate for each connection. This caps both the file and a day's uploads.
  private static let entryLimit: Int = 20
  private static let reportSizeLimit: Int = 64 << 10

  private let url: URL
  private let device: any Device
  private let state: Locked<State> = Locked(State())
  private let sending: SharedWork<Void> = SharedWork()

  init(url: URL, device: any Device) {
    self.url = url
    self.device = device
  }

  var running: Task<Void, any Error>? { sending.current }

  func add(_ report: FailureReport) {
    guard let json = try? WireJSON.encode(report), json.count <= Self.reportSizeLimit else { return }
    let fingerprint = device.cryptography.fingerprint(of: report.identity)
    state.withLock { state in
      let entries = currentEntries(in: &state)
      guard entries.count < Self.entryLimit, !entries.contains(where: { $0.fingerprint == fingerprint }) else { return }
      let entry = Entry(fingerprint: fingerprint, time: device.clock.now, json: String(decoding: json, as: UTF8.self))
      store(entries + [entry], in: &state)
    }
  }

  func startIfDue() {
    let lastFailure = state.withLock { $0.lastFailedSend }
    guard lastFailure?.isWithin(Self.retryInterval, before: device.clock.now) != true, nextUnsent() != nil else {
      return
    }
    sending.join { [self] in await sendAll() }
  }

  private func sendAll() async {
    // The collector's host may be one whose pins are failing.
    let transport = device.network.makeTransport(judgedBy: nil)
    while let (fingerprint, json) = nextUnsent() {
      let request = URLRequest("POST", url, json: Data(json.utf8), from: device.app)
      let options = TransportOptions(sizeLimit: Self.reportSizeLimit) { false }
      // A report that the collector refuses outright would be refused again, so it counts as sent.
      guard let reply = try? await transport.send(request, options: options), !reply.isTemporaryFailure else {
        return state.withLock { $0.lastFailedSend = device.clock.now }
      }
      state.withLock { state in
        let others = currentEntries(in: &state).filter { $0.fingerprint != fingerprint }
        store(others + [Entry(fingerprint: fingerprint, time: device.clock.now, json: nil)], in: &state)
      }
    }
  }

  private func nextUnsent() -> (fingerprint: String, json: String)? {
    let entries = state.withLock { currentEntries(in: &$0) }
    return entries.lazy.compactMap { entry in entry.json.map { (entry.fingerprint, $0) } }.first
  }

  /// Reports are a help and never a reason to fail, so a file that cannot be read counts as empty.
  private func currentEntries(in state: inout State) -> [Entry] {
    if state.entries == nil {
      let data = try? device.files.read(Self.fileName)
      state.entries = data.flatMap { StoredFormat.decode([Entry].self, from: $0) } ?? []
    }
    let now = device.clock.now
    return state.entries?.filter {
      abs(now.timeIntervalSince($0.time)) < ($0.json == nil ? Self.day : Self.longestWait)
    }
      ?? []
  }

  private func store(_ entries: [Entry], in state: inout State) {
    state.entries = entries
    try? device.files.write(StoredFormat.encode(entries), to: Self.fileName)
  }
}
