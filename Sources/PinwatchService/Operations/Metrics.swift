import PinwatchModel
import PinwatchSupport

/// Counts since the process started, in Prometheus's text format. No label's value is a client's text.
final class Metrics: Sendable {
  enum Metric: String, CaseIterable {
    case requests = "requests_total"
    case refusals = "refusals_total"
    case decisions = "auth_decisions_total"
    case enrolments = "enrolments_total"
    case reports = "pin_failures_total"
    case receipts = "receipt_refreshes_total"
    case droppedLogLines = "dropped_log_lines_total"
    case storeIsUp = "store_up"
    case policyIsLoaded = "policy_loaded"

    fileprivate var definition: (help: String, labels: [String]) {
      switch self {
      case .requests: ("Requests that were answered.", ["listener", "route", "status"])
      case .refusals: ("Requests that were refused, or that enforcing would refuse.", ["route", "reason"])
      case .decisions: ("Answers to the proxy, by the policy's route.", ["rule", "mode", "status"])
      case .enrolments: ("Keys that were enrolled.", ["app"])
      case .reports: ("Failure reports that were taken.", ["cause"])
      case .receipts: ("Attempts to refresh a receipt with Apple.", ["outcome"])
      case .droppedLogLines: ("Lines that the reader of the log was too slow for.", [])
      case .storeIsUp: ("Whether the store answered when it was last asked.", [])
      case .policyIsLoaded: ("Whether the policy in force is what its file says.", [])
      }
    }
  }

  private struct Histogram {
    var counts: [Int] = Array(repeating: 0, count: Metrics.bucketSeconds.count)
    var totalSeconds: Double = 0
  }

  private static let prefix: String = "pinwatch_server_"
  private static let bucketSeconds: [Double] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, .infinity]

  private let values: Locked<[Metric: [[String]: Int]]> = Locked([:])
  private let durations: Locked<[Router.Listener: Histogram]> = Locked([:])

  init() {
    // A series that first appears in a surge would have no increase to show.
    for cause in FailureExplanation.Cause.allCases { set(.reports, [cause.rawValue], to: 0) }
    set(.droppedLogLines, to: 0)
  }

  func count(_ metric: Metric, _ labels: [String]) {
    values.withLock { $0[metric, default: [:]][labels, default: 0] += 1 }
  }

  func set(_ metric: Metric, _ labels: [String] = [], to value: Int) {
    values.withLock { $0[metric, default: [:]][labels] = value }
  }

  func observe(_ duration: Duration, on listener: Router.Listener) {
    let seconds = duration / .seconds(1)
    guard let bucket = Self.bucketSeconds.firstIndex(where: { seconds <= $0 }) else { return }
    durations.withLock { durations in
      durations[listener, default: Histogram()].counts[bucket] += 1
      durations[listener]?.totalSeconds += seconds
    }
  }

  var text: String { (Metric.allCases.flatMap(lines(of:)) + durationLines).map { $0 + "\n" }.joined() }

  private func lines(of metric: Metric) -> [String] {
    let name = Self.prefix + metric.rawValue
    let (help, labelNames) = metric.definition
    let samples = values.withLock { $0[metric] ?? [:] }.map { labels, value in
      let pairs = zip(labelNames, labels).map {
        "\($0)=\"\($1.replacing("\\", with: "\\\\").replacing("\"", with: "\\\""))\""
      }
      return "\(name)\(pairs.isEmpty ? "" : "{\(pairs.joined(separator: ","))}") \(value)"
    }
    return ["# HELP \(name) \(help)", "# TYPE \(name) \(name.hasSuffix("_total") ? "counter" : "gauge")"]
      + samples.sorted()
  }

  private var durationLines: [String] {
    let name = Self.prefix + "request_duration_seconds"
    var lines = ["# HELP \(name) The time from a whole request to its answer.", "# TYPE \(name) histogram"]
    for (listener, histogram) in durations.withLock({ $0 }).sorted(by: { $0.key.rawValue < $1.key.rawValue }) {
      let label = "listener=\"\(listener.rawValue)\""
      var total = 0
      for (bound, count) in zip(Self.bucketSeconds, histogram.counts) {
        total += count
        lines.append("\(name)_bucket{\(label),le=\"\(bound.isFinite ? String(bound) : "+Inf")\"} \(total)")
      }
      lines += ["\(name)_sum{\(label)} \(histogram.totalSeconds)", "\(name)_count{\(label)} \(total)"]
    }
    return lines
  }
}
