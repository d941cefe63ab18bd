import Dispatch
import PinwatchCore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One line of JSON for each event, on standard output. A reader that falls behind loses lines, and holds up no request.
final class Log: Sendable {
  /// No field is for a token, a body, a path or an account.
  struct Entry: Encodable, Sendable {
    enum Level: String, Encodable {
      case info, warning, error
    }

    var event: String
    let level: Level
    var route: String?
    var status: Int?
    var rule: String?
    var reason: String?
    var message: String?
    var app: String?
    var appVersion: String?
    var host: String?
    var keyId: String?
    /// How many keys the account has.
    var accountKeys: Int?
    var listen: String?
    var internalListen: String?
    fileprivate var time: String?

    init(_ event: String, level: Level = .info, route: String? = nil, status: Int? = nil) {
      self.event = event
      self.level = level
      self.route = route
      self.status = status
    }

    init(_ refusal: Refusal, route: String, status: Int) {
      self.init("refused", level: refusal.kind == .unavailable ? .error : .info, route: route, status: status)
      reason = refusal.reason
      message = refusal.message
    }
  }

  private static let backlogLimit: Int = 2000

  private let metrics: Metrics
  private let queue: DispatchQueue = DispatchQueue(label: "pinwatch.log")
  private let backlog: Locked<[(time: Date, entry: Entry)]> = Locked([])

  init(metrics: Metrics) {
    self.metrics = metrics
  }

  func write(_ entry: Entry) {
    let waiting = backlog.withLock { backlog in
      let count = backlog.count
      if count < Self.backlogLimit { backlog.append((Date(), entry)) }
      return count
    }
    if waiting == 0 { queue.async { self.writeBacklog() } }
    if waiting == Self.backlogLimit { metrics.count(.droppedLogLines, []) }
  }

  func warn(_ event: String, _ message: String, level: Entry.Level = .warning) {
    var entry = Entry(event, level: level)
    entry.message = message
    write(entry)
  }

  /// Waits for what has been written so far, unless the reader has stalled.
  func flush() {
    let done = DispatchSemaphore(value: 0)
    queue.async { done.signal() }
    _ = done.wait(timeout: .now() + 2)
  }

  private func writeBacklog() {
    let waiting = backlog.withLock { backlog in
      defer { backlog = [] }
      return backlog
    }
    var lines: [UInt8] = []
    for (time, var entry) in waiting {
      entry.time = time.isoTime
      entry.message = entry.message?.printable
      guard let json = try? WireJSON.encode(entry) else { continue }
      lines += json + "\n".utf8
    }
    _ = writeAll(lines, to: 1)
  }
}
