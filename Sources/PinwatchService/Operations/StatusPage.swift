import PinwatchAttest
import PinwatchHTTP
import PinwatchModel
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Service {
  func showStatus(_ request: ServerRequest) async throws -> ServerResponse {
    let now = Date()
    try await tally.flush(at: now)
    let page = StatusPage(
      time: now, environment: settings.environment.rawValue, policy: policy.current,
      policyProblem: policy.problem?.description,
      outcomes: try await store.outcomes(sinceHour: now.hour - StatusPage.outcomeHours + 1),
      reportCounts: try await store.reportCounts(sinceHour: now.hour - StatusPage.reportHours + 1),
      reportGroups: try await store.reportGroups(limit: 20))
    var response = ServerResponse(type: "text/html; charset=utf-8", body: Array(page.html.utf8))
    response.headers.append(
      ("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"))
    return response
  }
}

/// One page with no script and no form. All text goes through `table` or `xmlEscaped`.
struct StatusPage {
  static let outcomeHours: Int = 24
  static let reportHours: Int = 48
  private static let rowLimit: Int = 300
  private static let style: String = """
    :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
    body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
    table { border-collapse: collapse; width: 100% }
    th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid #8884 }
    td { overflow-wrap: anywhere }
    .number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
    .problem { border-left: 4px solid #d55e00; padding-left: .6rem }
    .chart { display: flex; gap: 2px; height: 8rem; border-bottom: 1px solid #888 }
    .chart > div { flex: 1; display: flex; flex-direction: column-reverse }
    .axis { display: flex; justify-content: space-between; margin: .2rem 0 }
    .key { display: inline-block; width: .8rem; height: .8rem; margin-right: .3rem }
    .stale-pins { background: #d55e00 } .interception { background: #0072b2 }
    .bad-chain { background: #e69f00 } .unknown { background: #999 }
    """

  let time: Date
  let environment: String
  let policy: Policy
  let policyProblem: String?
  let outcomes: [OutcomeKind: Int]
  let reportCounts: [(hour: Int, cause: String, count: Int)]
  let reportGroups: [ReportGroup]

  var html: String {
    let problem = policyProblem.map { "<p class=\"problem\">An older policy is in force: \($0.xmlEscaped)</p>" }
    return """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
      <title>pinwatch-server</title><style>\(Self.style)</style></head><body>
      <h1>pinwatch-server</h1>
      <p>The \(environment) environment, at \(time.isoTime). The counts are those of every instance.</p>
      \(problem ?? "")
      <h2>What enforcing refuses, or would refuse</h2>
      \(outcomeSection)
      <h2>Pin failures</h2>
      \(chart)
      \(reportTable)
      </body></html>

      """
  }

  private var outcomeSection: String {
    guard !outcomes.isEmpty else { return "<p>No request has been judged in the last \(Self.outcomeHours) hours.</p>" }
    let groups = Dictionary(grouping: outcomes) { [$0.key.route, $0.key.app, $0.key.version] }
    let rows = groups.map { names, counts in
      let refusals = counts.filter { !$0.key.reason.isEmpty }.sorted { ($0.value, $1.key) > ($1.value, $0.key) }
      let total = counts.reduce(0) { $0 + $1.value }
      let refused = refusals.reduce(0) { $0 + $1.value }
      let mode = ([policy.fallback] + policy.routes).first { $0.name == names[0] }?.mode.rawValue ?? "-"
      let reasons = refusals.map { "\($0.key.reason) \($0.value)" }.joined(separator: ", ")
      let cells = [
        names[0], mode, names[1], names[2], "\(total)", "\(refused)", Self.share(refused, of: total), reasons,
      ]
      return (refused: refused, cells: cells)
    }
    let sorted = rows.sorted {
      $0.refused != $1.refused ? $0.refused > $1.refused : $0.cells.lexicographicallyPrecedes($1.cells)
    }
    let headings = ["Route", "Mode", "App", "Version", "Requests", "Refused", "Share", "Reasons"]
    let more = rows.count > Self.rowLimit ? " Only the first \(Self.rowLimit) rows of \(rows.count) are shown." : ""
    return "<p>The last \(Self.outcomeHours) hours, with the most refusals first.\(more)</p>"
      + Self.table(id: "outcomes", headings, numbers: 4...6, rows: sorted.prefix(Self.rowLimit).map(\.cells))
  }

  private var chart: String {
    let byHour = Dictionary(grouping: reportCounts, by: \.hour)
    guard let peak = byHour.values.map({ $0.reduce(0) { $0 + $1.count } }).max(), peak > 0 else {
      return "<p>No failure has been reported in the last \(Self.reportHours) hours.</p>"
    }
    let hours = (time.hour - Self.reportHours + 1)...time.hour
    let bars = hours.map { hour in
      let counts = (byHour[hour] ?? []).sorted { $0.cause < $1.cause }
      let parts = counts.map {
        "<div class=\"\($0.cause.xmlEscaped)\" style=\"height: \(100 * Double($0.count) / Double(peak))%\"></div>"
      }
      let title =
        "\(Self.start(of: hour)): \(counts.isEmpty ? "none" : counts.map { "\($0.count) \($0.cause)" }.listed())"
      return "<div title=\"\(title.xmlEscaped)\">\(parts.joined())</div>"
    }
    let legend = FailureExplanation.Cause.allCases.map(\.rawValue).map { cause in
      let total = reportCounts.filter { $0.cause == cause }.reduce(0) { $0 + $1.count }
      return "<span><span class=\"key \(cause)\"></span>\(cause) \(total)</span>"
    }
    return """
      <p>Reports in each of the last \(Self.reportHours) hours. The tallest bar is \(peak).</p>
      <div class="chart" id="chart" role="img" aria-label="Reports by hour">\(bars.joined())</div>
      <p class="axis"><span>\(Self.start(of: hours.lowerBound))</span><span>now</span></p>
      <p id="legend">\(legend.joined(separator: " &ensp; "))</p>
      """
  }

  private var reportTable: String {
    guard !reportGroups.isEmpty else { return "" }
    let rows = reportGroups.map { group in
      let kind = group.kind
      return [kind.cause, kind.host, kind.app, kind.version, "\(group.count)", group.lastReceived.isoTime]
    }
    return "<p>The largest groups among the reports that are kept. Anyone can send one.</p>"
      + Self.table(id: "reports", ["Cause", "Host", "App", "Version", "Reports", "Last"], numbers: 4...5, rows: rows)
  }

  private static func table(id: String, _ headings: [String], numbers: ClosedRange<Int>, rows: [[String]]) -> String {
    func row(_ cells: [String], tag: String) -> String {
      let written = cells.enumerated().map {
        "<\(tag)\(numbers.contains($0) ? " class=\"number\"" : "")>\($1.xmlEscaped)</\(tag)>"
      }
      return "<tr>\(written.joined())</tr>\n"
    }
    return "<table id=\"\(id)\">\(row(headings, tag: "th"))\(rows.map { row($0, tag: "td") }.joined())</table>"
  }

  /// It is rounded up, so that a few refusals never show as none.
  private static func share(_ part: Int, of whole: Int) -> String {
    "\((1000 * Double(part) / Double(max(whole, 1))).rounded(.up) / 10)%"
  }

  private static func start(of hour: Int) -> String { Date(timeIntervalSince1970: TimeInterval(hour) * 3600).isoTime }
}
