import PinwatchFormats
import PinwatchModel
import PinwatchSupport

extension ExplanationReport: PrintableResult {
  /// Reports that have one thing to say are shown once.
  private struct Likeness: Hashable {
    let host: Host?
    let explanation: FailureExplanation
  }

  private static let causeWidth: Int = 14
  private static let namesShown: Int = 3

  package var document: DocumentValue {
    let reports = entries.map { entry in
      DocumentValue.object([
        "file": .string(entry.location.file), "line": .numberOrNull(entry.location.line),
        "cause": .string(entry.explanation.cause.rawValue), "reason": .string(entry.explanation.reason),
        "advice": .string(entry.explanation.advice), "against": .stringOrNull(entry.explanation.currentPins?.rawValue),
        "host": .stringOrNull(entry.host), "port": .numberOrNull(entry.port),
        "time": .stringOrNull(entry.time?.isoTime),
        "app": .stringOrNull(entry.app), "appVersion": .stringOrNull(entry.appVersion),
        "enforced": .boolOrNull(entry.wasEnforced), "chain": .strings(entry.chain),
      ])
    }
    return DocumentValue.document(status: status, findings: []).adding(.object(["reports": .array(reports)]))
  }

  package func write(to text: inout TerminalText) {
    func likeness(of entry: Entry) -> Likeness { Likeness(host: entry.host, explanation: entry.explanation) }

    let groups = Dictionary(grouping: entries, by: likeness)
    for likeness in entries.map(likeness).uniqued() {
      let cause = likeness.explanation.cause
      let heading = [
        TerminalText.Span(cause.rawValue.padded(to: Self.causeWidth), cause.style),
        TerminalText.Span(likeness.host?.name ?? "unreadable", .bold),
        TerminalText.Span("  " + Self.describe(groups[likeness, default: []])),
      ]
      let indent = "".padded(to: Self.causeWidth)
      text.addFlowing(heading, hang: Self.causeWidth)
      text.addFlowing([TerminalText.Span(indent + likeness.explanation.reason)], hang: Self.causeWidth)
      text.addFlowing([TerminalText.Span(indent + likeness.explanation.advice, .faint)], hang: Self.causeWidth)
      text.separate()
    }

    let totals = FailureExplanation.Cause.allCases.compactMap { cause in
      let count = entries.count { $0.explanation.cause == cause }
      return count > 0 ? "\(count) \(cause.rawValue)" : nil
    }
    text.add("\(entries.count.counted("report")): \(totals.joined(separator: ", ")).")
  }

  private static func describe(_ entries: [Entry]) -> String {
    func abridge(_ names: [String]) -> String {
      let rest = names.count > namesShown ? ["\(names.count - namesShown) more"] : []
      return (names.prefix(namesShown) + rest).listed()
    }

    let versions = entries.compactMap(\.appVersion).uniqued().map(\.quoted)
    let days = entries.compactMap(\.time?.isoDay).sorted()
    var facts = [abridge(entries.map(\.location.description))]
    if !versions.isEmpty { facts.append("version \(abridge(versions))") }
    if let first = days.first, let last = days.last { facts.append(first == last ? first : "\(first) to \(last)") }
    return facts.joined(separator: "; ")
  }
}

extension FailureExplanation.Cause {
  fileprivate var style: TerminalText.Style {
    switch self {
    case .stalePins, .badChain: .red
    case .interception: .yellow
    case .unknown: .magenta
    }
  }
}
