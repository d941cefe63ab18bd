import PinwatchKit
import PinwatchSupport

extension Option {
  fileprivate static let currentPins: Option = Option(
    name: "--against", value: "PINSET",
    help: "The pins that the app should have now, as a pin-set or an update. Its private roots are trusted.")
}

extension Command {
  static let explain: Command = Command(
    name: "explain", operands: "REPORT…",
    summary: "Tell from failure reports whether the pins are stale, or users are intercepted.",
    discussion: """
      A REPORT is a file of reports from PinwatchClient or TrustKit, a folder of such files, or - for standard input. \
      Each is judged at its own date, with no network, as stale-pins, interception, bad-chain or unknown. The exit \
      status is 0 whatever the causes are, and 2 if some report could not be read.
      """,
    options: [.currentPins, .roots, .privateRoot, .format, .offline],
    examples: [
      ("report.json", "Whose mistake was it?"),
      ("reports/ --against Pins/pins.json", "Would today's pins have let them in?"),
    ],
    run: runExplain)

  private static func runExplain(_ arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    let output = try PlainOutput(arguments)
    guard !arguments.operands.isEmpty else { throw arguments.misuse("name a file of reports, or - for standard input") }
    return try output.emit(
      ExplainJob.run(arguments.operands, against: arguments[.currentPins], options: arguments.runOptions()))
  }
}
