import PinwatchMonitor
import PinwatchReports
import PinwatchSupport

extension Option {
  fileprivate static let metrics: Option = Option(
    name: "--metrics", value: "FILE", namesOutput: true, help: "Write a Prometheus textfile.")
  fileprivate static let downAfter: Option = Option(
    name: "--down-after", value: "N", help: "Runs in a row before a host is unreachable. Default: 2.")
  fileprivate static let testAlert: Option = Option(
    name: "--test-alert", help: "Only send a test alert to each destination.")
  fileprivate static let discard: Option = Option(
    name: "--discard", value: "webhook|slack|exec",
    help: "Give up the alerts that wait for a destination that you no longer use.")
}

extension Command {
  static let monitor: Command = Command(
    name: "monitor", operands: "[INPUT…]",
    summary: "Check from cron: remember what was served, and report each change once.",
    discussion: """
      Inputs are those of check. It prints nothing unless there is news. The exit status is 0 once the run is recorded and \
      its alerts are delivered, and 2 while some are not; with --fail-on it is that of check. A run with no host to watch \
      fails. With --ct-source it also polls the logs, once an hour.
      """,
    options: [
      .state, .webhook, .slack, .exec, .heartbeat, .metrics, .alertOn, .downAfter, .testAlert, .discard, .source,
      .against, .updateKey, .requirePins, .expiryDays, .xcconfig, .variant,
    ]
      + Option.forApps + Option.reporting + Option.judging + Option.transparency + Option.probing,
    examples: [
      ("/srv/app/Pins", "From cron, which mails what it prints"),
      ("--slack URL --test-alert", "Do alerts get through?"),
    ],
    run: runMonitor)

  private static func runMonitor(_ arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    let output = try ReportOutput(arguments)
    let destinations = try arguments.destinations()
    let heartbeat = try arguments.secretURL(.heartbeat)
    if arguments.has(.testAlert) { return try await sendTestAlert(to: destinations, arguments, output: output) }

    let statePath = try arguments.statePath()
    var request = try monitorRequest(arguments, statePath: statePath, output: output)
    request.destinations = destinations
    request.heartbeat = heartbeat
    request.signalRelay = signalRelay(for: destinations)

    Terminal.printWarnings(arguments.unusedMonitorOptions(in: request))

    let store = try await SQLiteMonitorStore(lockingAt: statePath)
    let result = try await Monitor(store: store).run(request) { result, markPrinted throws(PinwatchError) in
      try output.print(result.report)
      try markPrinted()
      try output.writeFiles(of: result.report)
      Terminal.printWarnings(result.omissions)
      Terminal.printError { $0.add(result.undelivered) }
    }
    if let failure = result.heartbeatFailure {
      Terminal.printError { $0.add(warning: "the heartbeat was not accepted: \(failure.reason)") }
    }
    if arguments.has(.failOn) { return ExitStatus(result.report.status) }
    return result.undelivered.isEmpty ? .passed : .unchecked
  }

  private static func monitorRequest(_ arguments: Arguments, statePath: String, output: ReportOutput)
    throws(PinwatchError) -> MonitorRequest
  {
    let inputs = try MonitorInputs.read(
      arguments.checkInputs, options: arguments.runOptions(), isFirstRun: !Files.exists(statePath))
    try refuseToOverwrite(statePath, arguments, output: output)

    var request = MonitorRequest(inputs: inputs)
    request.inputNames = arguments.operands + arguments.all(.hostsFile)
    request.isClockSet = arguments.has(.at)
    request.printsAlerts = output.isText
    request.metricsPath = arguments[.metrics]
    request.alertedKinds = try arguments.alertedKinds()
    if let runs = try arguments.number(.downAfter, in: 1...1_000) { request.runsBeforeUnreachable = runs }
    request.sources = try arguments.searchSources()
    request.discardedDestination = try arguments.choice(.discard, from: Destination.Kind.allCases)
    return request
  }

  private static func refuseToOverwrite(_ statePath: String, _ arguments: Arguments, output: ReportOutput)
    throws(PinwatchError)
  {
    var written = output.paths
    if let metrics = arguments[.metrics] { written.append(metrics) }
    let stateFile = Paths.resolved(statePath) ?? statePath
    try InputLedger.refuseToOverwrite(written.filter { (Paths.resolved($0) ?? $0) != stateFile })
    if let clash = written.first(where: { (Paths.resolved($0) ?? $0) == stateFile }) {
      throw arguments.misuse("\(clash.quoted) is the state file, and would be overwritten", "name another file")
    }
  }

  private static func sendTestAlert(to destinations: [Destination], _ arguments: Arguments, output: ReportOutput)
    async throws(PinwatchError) -> ExitStatus
  {
    guard !destinations.isEmpty else {
      throw arguments.misuse("there is no destination to test", "add --webhook, --slack or --exec")
    }
    Terminal.printWarnings(
      arguments.unusedByTestAlert(among: monitor.options.filter { $0.name != Option.testAlert.name }))
    let report = try await TestAlert.send(
      to: destinations, options: arguments.runOptions(), signalRelay: signalRelay(for: destinations))
    return try output.emit(report)
  }

  /// A run with no hook leaves the signals as they are.
  private static func signalRelay(for destinations: [Destination]) -> SignalRelay? {
    guard destinations.contains(where: { $0.kind == .exec }) else { return nil }
    return Signals.relayEndingSignalsToHook()
  }
}

extension Terminal {
  fileprivate static func printWarnings(_ warnings: [String]) {
    printError { page in
      for warning in warnings { page.add(warning: warning) }
    }
  }
}
