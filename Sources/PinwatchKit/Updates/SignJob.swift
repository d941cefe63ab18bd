import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// `pinwatch update sign`: checks the hosts under a pin-set's pins, and only then writes them as a signed update.
package enum SignJob {
  package static func run(_ request: SigningRequest, inputs: CheckInputs, options: RunOptions)
    async throws(PinwatchError) -> SigningReport
  {
    let context = try RunContext.prepare(options)
    let source = try UpdateSource.load(inputs)
    let key = try P256KeyFile.privateKey(at: request.keyPath, password: options.password)
    let update = try makeUpdate(of: source, for: request, signer: key.publicKey, at: context.time)
    let signed = try sign(update, with: key, from: request.keyPath)
    let bytes = Array(signed.text.utf8)
    let replaced = try readReplacedFile(at: request.outputPath)

    // It is read back as an app would read it, so that no file is written which every app would refuse.
    var obstacles = UpdateGateRules.findObstacles(in: source.config.app)
    let appKeys = context.judging.settings.updateKeys
    do {
      _ = try UpdateFile(bytes: bytes).verify(
        withOneOf: appKeys.isEmpty ? [key.publicKey] : appKeys, using: OpenSSLCryptography())
    } catch {
      obstacles.append(UpdateRules.report(error, at: Location(file: request.outputPath)))
    }
    guard obstacles.isEmpty else {
      var report = SigningReport(check: context.emptyReport, path: request.outputPath)
      report.check.findings = obstacles
      report.canBeForced = false
      return report
    }

    var report = try await judge(source, on: inputs.targets, for: request, context: context)
    guard report.check.status == .pass || request.isForced else { return report }

    // The run has now read every file that it is going to.
    try InputLedger.refuseToOverwrite([request.outputPath])
    try AtomicFile.write(bytes, to: request.outputPath)
    report.update = UpdateReport(contents: update, keyID: signed.keyID)
    report.check.notices += UpdateSuccession(update: update, keyID: signed.keyID)
      .notices(replacing: replaced, at: request.outputPath)
    return report
  }

  private static func judge(
    _ source: UpdateSource, on targets: [Target], for request: SigningRequest, context: RunContext
  ) async throws(PinwatchError) -> SigningReport {
    let app = source.config.app
    let plan = try source.plan(naming: targets, at: context.time)
    var report = SigningReport(check: try await CheckJob(plan: plan, context: context).run(), path: request.outputPath)
    report.check.failOnWarning = context.options.failsOnWarning
    report.check.notices += source.notices
    if context.options.devices?[.android] != nil {
      report.check.omissions.append(Omission(.option, "Android in the devices", reason: "updates are for iOS alone"))
    }
    if let named = app.release?.app, named != request.app {
      report.check.notices.append("the pin-set is for \(named.quoted), and the update for \(request.app.quoted)")
    }
    if startsWithTeamID(request.app) {
      report.check.notices.append(
        "\(request.app.quoted) seems to start with a team id; an app refuses an update that is not for its bundle id alone"
      )
    }

    report.refused = report.check.verdicts.filter { $0.outcome == .refused }.map(\.target)
    report.unproven = UpdateGateRules.findUnprovenTargets(of: app, in: report.check)
    report.check.findings += UpdateGateRules.explain(
      refused: report.refused, unproven: report.unproven, of: app, given: report.check.findings)
    return report
  }

  /// Only a sign, since the helpers of some Mac apps do have such bundle ids.
  private static func startsWithTeamID(_ app: String) -> Bool {
    let first = app.prefix { $0 != "." }
    return first.count == 10 && first.allSatisfy { $0.isUppercase || $0.isNumber }
  }

  private static func makeUpdate(of source: UpdateSource, for request: SigningRequest, signer: P256Point, at time: Date)
    throws(PinwatchError) -> PinUpdate
  {
    let issued = Date(timeIntervalSince1970: time.timeIntervalSince1970.rounded(.down))
    var update = PinUpdate(
      app: request.app, serial: Int64(request.serial), issued: issued,
      expiry: issued + TimeInterval(request.days) * .day,
      mode: request.mode, domains: source.domains)

    for path in request.revokedKeyPaths {
      let keys = try P256KeyFile.publicKeys(at: path)
      guard !keys.contains(signer) else {
        throw PinwatchError(
          .misuse, "a key cannot revoke itself", at: Files.location(of: path),
          hint: "sign with a key that the app ranks higher")
      }
      update.revokedKeys += keys.map { $0.thumbprint(using: OpenSSLCryptography()) }
    }
    update.revokedKeys = update.revokedKeys.uniqued()

    for (id, path) in request.sealingKeys {
      let keys = try P256KeyFile.publicKeys(at: path)
      guard let key = keys.first, keys.count == 1 else {
        throw PinwatchError(
          .badInput, "the file holds \(keys.count) keys, and a sealing key is one", at: Files.location(of: path),
          hint: "give each key a file and an id of its own")
      }
      update.sealingKeys.append(PinUpdate.SealingKey(id: id, key: key))
    }
    return update
  }

  private static func sign(_ update: PinUpdate, with key: P256PrivateKey, from path: String) throws(PinwatchError)
    -> SignedUpdate
  {
    do {
      return try SignedUpdate(signing: update, as: key.publicKey, using: OpenSSLCryptography(), sign: key.rawSignature)
    } catch {
      throw PinwatchError(
        .badInput, "OpenSSL could not sign with this key", at: Files.location(of: path),
        hint: "check it with: openssl pkey -check -noout")
    }
  }

  /// Throws if the output would take the place of something that cannot be made again.
  private static func readReplacedFile(at path: String) throws(PinwatchError) -> UpdateFile {
    try InputLedger.refuseToOverwrite([path])
    let bytes = Files.head(of: path, count: SignedUpdate.sizeLimit) ?? []
    guard !bytes.normalisedText.holds("PRIVATE KEY-----") else {
      throw PinwatchError(
        .misuse, "\(path.quoted) holds a private key, and would be overwritten", hint: "write to another file")
    }
    return UpdateFile(bytes: bytes)
  }
}
