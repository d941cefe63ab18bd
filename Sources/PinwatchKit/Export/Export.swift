import PinwatchConfig
import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchRules
import PinwatchSupport

/// A source in one format, with all that is to be said about it there.
struct Export {
  let source: ExportSource
  let format: ExportFormat
  /// The source as the format can hold it.
  let config: AppConfig
  let context: RunContext
  private(set) var remarks: ExportResult.Remarks = ExportResult.Remarks()

  /// Converts the source, and judges the result as its new platform will read it.
  static func make(of source: ExportSource, as format: ExportFormat, context: RunContext) throws(PinwatchError)
    -> Export
  {
    let app = source.config.app
    if format == .pinset, let error = app.syntaxError { throw error }
    let roots = context.roots.addingAnchors(of: source.config)
    let conversion = app.converted(to: format, rootName: roots.name(ofRoot:))
    var export = Export(source: source, format: format, config: conversion.config, context: context)
    export.remarks.warnings = export.warningsOfOmissions + conversion.warnings
    export.remarks.limits = format.limits
    if !conversion.obstacles.isEmpty {
      // The format cannot hold the pins at all, which no skipped rule can change.
      export.remarks.findings = conversion.obstacles.map { ExportRules.report(obstacle: $0, in: app) }
    } else if format == .pinset {
      export.remarks.findings = source.parts.flatMap { export.judge($0, requiringPins: false) }.uniqued()
    } else {
      export.remarks.findings = export.judge(export.loaded, requiringPins: true)
      if format == .trustkit, export.status == .pass { export.remarks.findings += export.findTooFewPins() }
      if format == .swift, export.status == .pass { export.remarks.findings += export.findRefusalsOfPolicy() }
    }
    return export
  }

  var status: Status { Status(of: remarks.findings, failOnWarning: context.options.failsOnWarning) }

  /// The run's skips, and the source's waivers.
  var policy: FindingPolicy { context.policy.addingWaivers(of: source.config.app) }

  /// What is not exported or not checked, whatever the pins are.
  var warningsOfOmissions: [String] {
    let app = source.config.app
    guard app.format == .pinSet, format != .curl, let platform = format.platform, !app.platforms.contains(platform)
    else {
      return source.warnings
    }
    let name = platform == .okhttp ? "OkHttp on Android" : platform.displayName
    return source.warnings + [
      "\(name) is not being checked by `check`, `rehearse` or `monitor`: add \"\(platform.rawValue)\" to \"platforms\" in \(app.file)"
    ]
  }

  /// For an import: what would let it pass where its source does not.
  func findLoss() throws(PinwatchError) -> [Finding] {
    var imported = loaded
    imported.app = try AppConfig(bytes: Array(config.json.utf8), file: config.file)
    let loss = ExportRules.checkImport(
      of: source.config.app, sourceFindings: remarks.findings, importFindings: judge(imported, requiringPins: false))
    let losses =
      [loss, ExportRules.checkImport(leavingOut: source.forOtherDevices)].compactMap { $0 }
      + source.unresolvedParts.map(ExportRules.reportImport(lackingPinsOf:))
    return policy.apply(to: losses.map { $0.attributed(to: source.config.app.name) })
  }

  /// - Parameters:
  ///   - findings: More of them, beside those about the export itself.
  ///   - warnings: The same.
  func result(_ outcome: ExportResult.Outcome, findings: [Finding] = [], warnings: [String] = []) -> ExportResult {
    var remarks = remarks
    remarks.findings += findings
    remarks.warnings += warnings
    var report = context.emptyReport
    report.findings = remarks.findings
    report.configs = [KeyReporter(roots: context.roots).report(config)]
    report.notes = remarks.warnings + remarks.limits
    return ExportResult(outcome, remarks: remarks, report: report)
  }

  private var loaded: LoadedConfig {
    var loaded = source.config
    loaded.app = config
    return loaded
  }

  /// Where `pin.no-backup` is skipped or waived, one pin would still stop the app.
  private func findTooFewPins() -> [Finding] {
    policy.apply(to: config.domains.compactMap(ConfigProblemRules.checkTrustKitPinCount))
  }

  /// Whatever is skipped or waived, a policy on which the library throws would still stop the app.
  private func findRefusalsOfPolicy() -> [Finding] {
    let written = CodeReader.read(Array(format.text(of: config).utf8), language: .swift, at: config.origin)
    return written.configs.flatMap(\.problems).map { problem in
      ConfigProblemRules.report(problem).with { $0.location = config.origin }
    }
  }

  private func judge(_ config: LoadedConfig, requiringPins: Bool) -> [Finding] {
    var settings = context.judging.settings
    settings.requiresPins = requiringPins
    // No other output would do better on them.
    settings.toleratesVersionsWithoutPins = true
    let judging = JudgingContext(settings: settings, profiles: context.judging.profiles)
    return ConfigJudge(config: config, context: judging).judge().findings(under: context.policy)
  }
}

extension RunContext {
  /// A report of this run that has nothing in it yet.
  var emptyReport: CheckReport {
    var report = CheckReport()
    report.time = time
    report.failOnWarning = options.failsOnWarning
    report.skipped = policy.skipped
    return report
  }
}
