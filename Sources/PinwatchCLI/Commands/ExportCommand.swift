import PinwatchConfig
import PinwatchKit
import PinwatchModel
import PinwatchReports
import PinwatchSupport

extension Option {
  fileprivate static let to: Option = Option(
    name: "--to", value: ExportFormat.allCases.map(\.rawValue).joined(separator: "|"), help: "The format to write.")
  fileprivate static let into: Option = Option(
    name: "--into", value: "FILE",
    help: "Put the pins into this Info.plist or Android config, and leave the rest of it.")
  fileprivate static let verify: Option = Option(
    name: "--verify", value: "FILE", isRepeatable: true,
    help: "Fail if this copy has other pins, or other settings for the pinned hosts.")
  fileprivate static let from: Option = Option(
    name: "--from", value: "plist|trustkit", help: "Take only these pins from an Info.plist that has both kinds.")
  fileprivate static let bundle: Option = Option(
    name: "--extension", value: "NAME", help: "Export this extension, App Clip or watch app, not the app itself.")
  fileprivate static let standalone: Option = Option(
    name: "--standalone", help: "Write a whole property list, not a snippet.")
}

extension Command {
  static let export: Command = Command(
    name: "export", operands: "INPUT --to FORMAT",
    summary: "Write pins for Info.plist, Android, Swift, OkHttp, TrustKit or curl.",
    discussion: """
      It warns wherever the meaning changes, and writes nothing if there is an error that shows without a connection. \
      --to pinset imports an app's own config, flaws and all. With --into or --verify, the file shows the format.
      """,
    options: [.to, .into, .verify, .bundle, .from, .standalone] + Option.forProjects + Option.reporting + Option.judging
      + [.offline],
    examples: [
      ("Pins/pins.json --to plist", "A snippet to paste into Info.plist"),
      ("Pins/pins.json --into App/Info.plist", "Or edit the file"),
      ("Pins/pins.json --to swift > Pins.swift", "The policy for PinwatchClient"),
      ("Pins/pins.json --to okhttp --verify Pinning.kt", "Has this copy drifted?"),
      ("App.ipa --to pinset > Pins/3.2.json", "Record what a release pins"),
    ], run: runExport)

  private static func runExport(_ arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    let output = try ReportOutput(arguments)
    let request = try arguments.exportRequest()
    try InputLedger.refuseToShare(output.paths + arguments.all(.into))
    let result = try ExportJob.run(request, options: arguments.runOptions())
    // By now the files that the pin-set names have been read too.
    try InputLedger.refuseToOverwrite(output.paths)
    Terminal.printError { text in
      for omission in arguments.optionsLeftOut(of: request, output: output) { text.add(warning: omission) }
    }
    if !output.isText, !request.printsExport {
      try output.print(result.report)
    } else {
      try print(result, to: output)
    }
    try output.writeFiles(of: result.report)
    return ExitStatus(result.status)
  }

  private static func print(_ result: ExportResult, to output: ReportOutput) throws(PinwatchError) {
    switch result.outcome {
    case .text(let text):
      try Terminal.print(text)
      Terminal.printError { $0.add(result.remarks, omissions: result.report.omissions) }
    case .edited(let path, let edit):
      try Terminal.print { $0.add(edit, of: path) }
      Terminal.printError { $0.add(result.remarks, omissions: result.report.omissions) }
    case .compared:
      try output.print(result.report)
    case .notExported:
      Terminal.printError { $0.addObstacles(in: result.remarks, conclusion: "Nothing was exported.") }
    case .notCompared:
      Terminal.printError { $0.addObstacles(in: result.remarks, conclusion: "Nothing was compared.") }
    }
  }
}

extension ExportRequest {
  /// Whether standard output is for the export itself.
  fileprivate var printsExport: Bool {
    switch action {
    case .print: true
    case .edit, .verify: false
    }
  }
}

extension Arguments {
  fileprivate func exportRequest() throws(PinwatchError) -> ExportRequest {
    var request = ExportRequest(configPaths: operands, action: try exportAction())
    request.format = try choice(.to, from: ExportFormat.allCases)
    request.bundleName = self[.bundle]
    request.part = try choice(.from, from: [ExportFormat.plist, .trustkit])
    return request
  }

  /// A line for each option that was given, and has no effect on this request.
  fileprivate func optionsLeftOut(of request: ExportRequest, output: ReportOutput) -> [String] {
    var lines: [String] = []
    if has(.standalone), !request.printsExport || ![.plist, .trustkit].contains(request.format) {
      lines.append("--standalone is left out: it is only for printing with --to plist or --to trustkit")
    }
    if request.printsExport, !output.isText {
      lines.append(
        "--format is left out: standard output is for the export; write the report with --output FORMAT=FILE")
    }
    if request.printsExport, request.format == .pinset, has(.failOn) {
      lines.append("--fail-on is left out: an import records its source's flaws, and does not fail on them")
    }
    return lines
  }

  private func exportAction() throws(PinwatchError) -> ExportRequest.Action {
    guard !has(.into) || !has(.verify) else { throw misuse("--into and --verify exclude each other", "give one") }
    if let path = self[.into] { return .edit(path: path) }
    if has(.verify) { return .verify(paths: all(.verify)) }
    return .print(isStandalone: has(.standalone))
  }
}
