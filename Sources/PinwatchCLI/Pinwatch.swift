import PinwatchKit
import PinwatchModel
import PinwatchReports
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// The executable: it finds the command that the arguments name, and turns its outcome into an exit status.
@main
enum Pinwatch {
  static let version: String = projectVersion
  static let purpose: String = "Will the app connect to its servers, under its pins and App Transport Security?"
  static let groups: [CommandGroup] = [
    CommandGroup(heading: "PIN AN APP", commands: [.pins, .initialise, .check, .scan, .export, .rehearse]),
    CommandGroup(heading: "GATE ITS RELEASE", commands: [.audit]),
    CommandGroup(heading: "WATCH ITS SERVERS", commands: [.monitor, .history, .ats]),
    CommandGroup(heading: "MEND ITS PINS", commands: [.updateKeygen, .updateSign, .updateVerify, .explain]),
    CommandGroup(heading: "CERTIFICATE TRANSPARENCY", commands: [.ctShow, .ctProve, .ctSearch, .ctLogs]),
    CommandGroup(heading: "APP ATTEST", commands: [.attestAttestation, .attestAssertion, .attestReceipt]),
    CommandGroup(heading: "REFERENCE", commands: [.rules, .roots, .completion, .manual]),
  ]
  static let commands: [Command] = groups.flatMap(\.commands)

  static func main() async {
    Signals.ignoreFailedWrites()
    // Nothing is buffered, so `_exit` loses nothing. It keeps OpenSSL from freeing what a timed-out thread still uses.
    do {
      _exit(try await run(Array(CommandLine.arguments.dropFirst())).rawValue)
    } catch {
      Terminal.printError { $0.add(error) }
      _exit(ExitStatus(error).rawValue)
    }
  }

  private static func run(_ words: [String]) async throws(PinwatchError) -> ExitStatus {
    switch words.first {
    case nil:
      Terminal.printError { $0.addOverview(of: commands, in: groups) }
      return .misuse
    case "--version", "-V":
      try Terminal.print("pinwatch \(version)\n")
    case "--help", "-h", "help":
      try showHelp(on: Array(words.dropFirst()))
    case _ where asksForHelp(words):
      try showHelp(on: words)
    default:
      let command = try command(for: words)
      return try await run(command, with: Arguments(words.dropFirst(command.words.count), for: command))
    }
    return .passed
  }

  private static func run(_ command: Command, with arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    Terminal.isVerbose = arguments.has(.verbose)
    Terminal.holdRemarks(arguments.unusedOptions.sentences())
    let outcome = await InputLedger.$current.withValue(InputLedger()) { () async -> Result<ExitStatus, PinwatchError> in
      for path in arguments.inputPaths { InputLedger.record(path) }
      do throws(PinwatchError) {
        return .success(try await command.run(arguments))
      } catch {
        return .failure(error)
      }
    }
    return try outcome.get()
  }

  /// Whatever follows `--` is an operand.
  private static func asksForHelp(_ words: [String]) -> Bool {
    words.prefix { $0 != "--" }.contains { $0 == "--help" || $0 == "-h" }
  }

  private static func showHelp(on words: [String]) throws(PinwatchError) {
    let topic = Array(words.prefix { !$0.hasPrefix("-") })
    let family = commands.filter { $0.words.starts(with: topic) }
    guard family.count <= 1 else { return try Terminal.print { $0.addOverview(of: family, in: groups) } }
    let command = try command(for: topic)
    try Terminal.print { $0.addHelp(for: command) }
  }

  private static func command(for words: [String]) throws(PinwatchError) -> Command {
    if let command = commands.first(where: { words.starts(with: $0.words) }) { return command }
    let name = words.first ?? ""
    let family = commands.filter { $0.words.first == name }.compactMap(\.words.last)
    if !family.isEmpty {
      throw PinwatchError(
        .misuse, "\(name) has to be followed by \(family.listed("or"))",
        hint: words.dropFirst().first?.suggestion(from: family) ?? "see: pinwatch \(name) --help")
    }
    guard !name.hasPrefix("-") else {
      let flag = String(name.prefix { $0 != "=" })
      throw PinwatchError(
        .misuse, "unknown option \(flag.quoted)",
        hint: flag.suggestion(from: ["--help", "--version"]) ?? "options come after the command; see: pinwatch --help")
    }
    let fallback = name.contains(".") ? "name a command first, such as pins or check" : "see: pinwatch --help"
    throw PinwatchError(
      .misuse, "unknown command \(name.quoted)",
      hint: name.suggestion(from: commands.compactMap(\.words.first)) ?? fallback)
  }
}
