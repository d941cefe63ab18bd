import PinwatchKit
import PinwatchModel
import PinwatchReports
import PinwatchSupport

extension Command {
  private static let exampleSigning: String = "Pins/pins.json --key key.pem --app com.example.shop"

  static let updateKeygen: Command = Command(
    name: "update keygen", operands: "", summary: "Make a key that signs pin updates.",
    discussion: """
      It writes a P-256 private key that only you can read, and its public half. It never overwrites a file. Make two, \
      build both public keys into the app, and keep one private key offline.
      """,
    options: [.keyOutput, .format],
    examples: [("--out key.pem", "Writes key.pem and key.pem.pub")],
    run: runKeygen)

  static let updateSign: Command = Command(
    name: "update sign", operands: "PINSET [HOST…]",
    summary: "Check a pin-set's hosts, and sign its pins as an update.",
    discussion: """
      The hosts are judged as PinwatchClient would judge them with the pins enforced, whatever the mode, since every \
      update is enforced once it expires. Unless every pinned host is seen to pass, nothing is written and the exit \
      status is 1 or 2. Waivers do not apply. With --at, the update is also dated from that time.
      """,
    options: [
      .signingKey, .updatedApp, .serial, .updateOutput, .updateDays, .updateMode, .revokedKey, .sealingKey,
      .forceSigning,
    ] + check.options,
    examples: [
      ("\(exampleSigning) --serial 7 --out pins.jws", "New pins"),
      ("\(exampleSigning) --serial 8 --mode off --days 7 --force --out pins.jws", "The kill switch, for a week"),
    ],
    run: runSign)

  static let updateVerify: Command = Command(
    name: "update verify", operands: "FILE",
    summary: "Tell whether an app would accept an update, and show what it says.",
    discussion: "It connects to no host. To judge the hosts under the update's pins, give the file to check.",
    options: [.updateKey, .updatedApp, .heldSerial, .at, .format],
    examples: [("pins.jws --public-key key.pem.pub --app com.example.shop --after-serial 6", "Before it is published")],
    run: runVerify)

  private static func runKeygen(_ arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    let output = try PlainOutput(arguments)
    guard arguments.operands.isEmpty else { throw arguments.misuse("update keygen takes no input", "write --out FILE") }
    return try output.emit(KeygenJob.run(writingTo: arguments.outputPath(.keyOutput)))
  }

  private static func runSign(_ arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    let output = try ReportOutput(arguments)
    let request = try arguments.signingRequest()
    try InputLedger.refuseToShare(output.paths + [request.outputPath])

    let report = try await SignJob.run(request, inputs: arguments.checkInputs(), options: arguments.runOptions())
    let status = try output.emit(report)
    // Whoever forces a signature has to see this, wherever the report goes.
    if !output.isText, let warning = report.warningOfLockout { Terminal.printError { $0.add(warning: warning) } }
    return report.wasForced ? .passed : status
  }

  private static func runVerify(_ arguments: Arguments) async throws(PinwatchError) -> ExitStatus {
    let output = try PlainOutput(arguments)
    guard let path = arguments.operands.first, arguments.operands.count == 1 else {
      throw arguments.misuse("name one file that holds the update, or - for standard input")
    }
    _ = try arguments.required(.updateKey, expecting: "a file") { $0 }
    return try output.emit(
      VerifyJob.run(
        on: path, app: arguments.updatedApp(), heldSerial: arguments.heldSerial(), options: arguments.runOptions()))
  }
}
