import PinwatchKit
import PinwatchSupport

extension Command {
  static let check: Command = Command(
    name: "check", operands: "[INPUT…]",
    summary: "Tell whether the app will connect: chain, certificate rules, ATS, pins and CT.",
    discussion: """
      Inputs are hosts and configs: a repository, pin-sets and folders of them, an Info.plist or Xcode project, an .app, \
      .xcarchive, .ipa, .apk or .aab, Android's network security config, manifest or module, Expo's config, code, and a \
      signed update. \
      The default is Pins/, or else the current folder. Hosts named here replace those that the configs imply. Given \
      only hosts, check uses the files in Pins/ that cover them.
      """,
    options: [.against, .updateKey, .requirePins, .expiryDays] + Option.forProjects + Option.forApps + Option.reporting
      + Option.judging
      + Option.transparency
      + Option.probing,
    examples: [
      ("", "Every host of every pin-set in Pins/"),
      (".", "Every app in this repository"),
      ("api.example.com", "One host, with or without pins"),
      ("App.ipa --against Pins/3.2.json", "What is about to be released"),
      ("--devices ios:15-,android:24-", "Fail unless all these versions connect"),
      ("--chain api.example.com=next.pem", "A certificate that is not deployed yet"),
      ("--resolve api.example.com:443:192.0.2.7", "A new load balancer"),
      ("Info.plist http://legacy.example.com", "Does App Transport Security block this URL?"),
      ("pins.jws --public-key key.pem.pub", "The update that apps are fetching"),
      ("Pins/pins.json --offline", "Only the file"),
    ],
    run: runCheck)

  private static func runCheck(_ arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    let output = try ReportOutput(arguments)
    let report = try await CheckJob.run(arguments.checkInputsWithPlainHTTP(), options: arguments.runOptions())
    return try output.emit(report)
  }
}
