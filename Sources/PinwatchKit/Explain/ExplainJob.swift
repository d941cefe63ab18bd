import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

/// `pinwatch explain`: the cause of each failure report in some files.
package enum ExplainJob {
  /// - Parameter referencePath: The config of `--against`.
  package static func run(_ paths: [String], against referencePath: String?, options: RunOptions) throws(PinwatchError)
    -> ExplanationReport
  {
    let context = try RunContext.prepare(options, usesNetwork: false)
    let explainer = FailureExplainer(roots: context.roots, against: try referencePath.map(ConfigLoader.loadReference))

    var entries: [ExplanationReport.Entry] = []
    var firstError: PinwatchError?
    for path in try paths.map(files).joined().uniqued() {
      for item in try readItems(at: path) {
        switch item.report {
        case .success(let report):
          entries.append(describe(report, at: item.location, as: explainer.explain(report)))
        case .failure(let error):
          firstError = firstError ?? error
          let explanation = FailureExplanation(.unknown, error.message, advice: "look at the report itself")
          entries.append(ExplanationReport.Entry(location: item.location, explanation: explanation))
        }
      }
    }
    // With not one report among them, the files are more likely the user's mistake than a stranger's.
    guard entries.contains(where: { $0.host != nil }) else {
      throw firstError
        ?? PinwatchError(
          .badInput, "there is no report in \(paths.listed("or"))",
          hint: "name files of JSON, or a folder in which they end in .json or .jsonl")
    }
    return ExplanationReport(entries: entries)
  }

  private static func files(at path: String) throws(PinwatchError) -> [String] {
    guard Files.isFolder(path) else { return [path] }
    return try Files.list(path) { name in [".json", ".jsonl", ".ndjson"].contains(where: name.lowercased().hasSuffix) }
  }

  private static func readItems(at path: String) throws(PinwatchError) -> [FailureReportFile.Item] {
    let bytes = try Files.read(path, limit: Limits.configBytes)
    let location = Files.location(of: path)
    do {
      return try FailureReportFile.items(in: bytes, file: location.file)
    } catch {
      return [FailureReportFile.Item(location: location, report: .failure(error))]
    }
  }

  private static func describe(_ report: FailureReport, at location: Location, as explanation: FailureExplanation)
    -> ExplanationReport.Entry
  {
    var entry = ExplanationReport.Entry(location: location, explanation: explanation)
    entry.host = report.host
    entry.port = report.port
    entry.time = report.time
    entry.app = report.app
    entry.appVersion = report.appVersion
    entry.wasEnforced = report.wasEnforced
    entry.chain = report.chain.map(\.pin.description)
    return entry
  }
}
