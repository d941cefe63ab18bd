import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Whether an app would accept a signed update, and for how much longer.
package enum UpdateRules: RuleFamily {
  package static let rules: [Rule] = [
    malformed, signature, otherApp, expired, rollback, unverified, expiring, suspended,
  ]

  package static let malformed: Rule = Rule(
    id: "update.malformed", group: .update, scope: .config, effect: .none, severity: .error,
    summary: "No app can read the update",
    explanation: """
      It is cut short, over 256 KiB, saved in another encoding, made to last for more than 180 days, or has a name or a \
      pin that is not one. `update sign` writes no such file, even with `--force`.
      """,
    traits: [.bearsOnRehearsal])
  package static let signature: Rule = Rule(
    id: "update.signature", group: .update, scope: .config, effect: .none, severity: .error,
    summary: "None of the public keys signed the update",
    explanation: "Another key signed it, or it was changed afterwards.")
  package static let otherApp: Rule = Rule(
    id: "update.app", group: .update, scope: .config, effect: .none, severity: .error,
    summary: "The update is for another app",
    explanation: "`update verify` compares its bundle id with `--app`, letter case included.")
  package static let expired: Rule = Rule(
    id: "update.expired", group: .update, scope: .config, effect: .none, severity: .error,
    summary: "The update has expired",
    explanation:
      "Apps that have it keep its pins and enforce them. The others refuse it, and keep the pins that they have."
  )
  package static let rollback: Rule = Rule(
    id: "update.rollback", group: .update, scope: .config, effect: .none, severity: .error,
    summary: "The update is no newer than the one that the app holds",
    explanation: "`update verify` compares its serial with `--after-serial`.")
  package static let unverified: Rule = Rule(
    id: "update.unverified", group: .update, scope: .config, effect: .none, severity: .warning,
    summary: "The update's signature was not checked",
    explanation: "Without `--public-key`, nothing shows that an app would accept the update.")
  package static let expiring: Rule = Rule(
    id: "update.expiring", group: .update, scope: .config, effect: .none, severity: .warning,
    summary: "The update expires soon",
    explanation:
      "By default, within the last third of its life and at most 14 days. `--expiry-days` sets another span.",
    traits: [.warnsOfExpiry])
  package static let suspended: Rule = Rule(
    id: "update.not-enforced", group: .update, scope: .config, effect: .none, severity: .warning,
    summary: "The update has turned pinning off, or made it report-only",
    explanation:
      "That ends when it expires. So a host that misses its pins is an error already, though the app connects."
  )

  private static let signAgain: String =
    "sign the pins again with a higher serial, and publish that: pinwatch update sign"

  package static func report(_ refusal: UpdateRefusal, at location: Location) -> Finding {
    switch refusal {
    case .malformed(let reason):
      // The reason may quote a name of any length.
      malformed.finding(
        "no app can read this update: \(String(reason.unicodeScalars.prefix(300)))",
        hint: "publish exactly the bytes that `pinwatch update sign` writes", at: location)
    case .unknownKey(let thumbprint), .revokedKey(let thumbprint):
      signature.finding(
        "it names the signing key \(thumbprint.quoted), which is none of the public keys",
        hint: "give each of the app's keys with --public-key, and sign with one of them", at: location)
    case .badSignature:
      signature.finding(
        "its signature does not fit its contents: it was changed after it was signed, or is forged",
        hint: "restore the file, and find out who changed it", at: location)
    case .otherApp(let app):
      otherApp.finding(
        "it is for another app, \(app.quoted)", hint: "sign it with the app's exact bundle id as --app", at: location)
    case .expired(let expiry):
      expired.finding(
        "it expired at \(expiry.isoTime): apps that have it now enforce its pins, and the others refuse it",
        hint: signAgain, at: location)
    case .rollback(let serial, let lowestAccepted):
      rollback.finding(
        "its serial is \(serial), and the app takes none below \(lowestAccepted)", hint: signAgain, at: location)
    }
  }

  /// What there is to say of a config that is an update, besides its pins.
  package static func check(_ config: AppConfig, settings: RuleSettings) -> [Finding] {
    guard let file = config.updateFile else { return [] }

    let keys = settings.updateKeys
    var findings: [Finding] = []
    do throws(UpdateRefusal) {
      let update =
        keys.isEmpty ? try file.readWithoutVerifying() : try file.verify(withOneOf: keys, using: OpenSSLCryptography())
      if keys.isEmpty {
        findings.append(
          unverified.finding(
            "the update's signature was not checked, so an app may refuse it",
            hint: "give each of the app's keys with --public-key", at: config.origin))
      }
      try update.checkAcceptable(forApp: update.app, lowestSerial: 0, at: settings.time)
      findings.append(ifAny: checkMode(of: update, at: config.origin, settings: settings))
      findings.append(ifAny: checkTimeLeft(of: update, at: config.origin, settings: settings))
    } catch {
      findings.append(report(error, at: config.origin))
    }
    return findings.map { $0.attributed(to: config.name) }
  }

  /// Says when a mismatch under a kill switch starts to count.
  package static func postponing(_ finding: Finding, until expiry: Date) -> Finding {
    guard finding.rule.group == .pin, finding.refusesConnection else { return finding }
    return finding.with { $0.message += "; users will be locked out at \(expiry.isoTime), when the update expires" }
  }

  private static func checkMode(of update: PinUpdate, at location: Location, settings: RuleSettings) -> Finding? {
    guard update.mode != .enforce else { return nil }
    return suspended.finding(
      "the update's mode is \(update.mode.rawValue.quoted), so its pins protect nobody until \(update.expiry.isoTime)",
      hint: "once the hosts pass, sign them again with --mode enforce", at: location,
      severity: settings.requiresPins ? .error : .warning)
  }

  private static func checkTimeLeft(of update: PinUpdate, at location: Location, settings: RuleSettings) -> Finding? {
    let timeLeft = update.expiry.timeIntervalSince(settings.time)
    let life = update.expiry.timeIntervalSince(update.issued)
    guard timeLeft < settings.expiryDays.map({ TimeInterval($0) * .day }) ?? min(life / 3, 14 * .day) else {
      return nil
    }

    let consequence = update.mode == .enforce ? "keep its pins" : "start to enforce its pins"
    let finding = expiring.finding(
      "the update expires in \(timeLeft.inWords), on \(update.expiry.isoDay): apps that have it then \(consequence), and "
        + "new installs stay on the built-in ones", hint: signAgain, at: location)
    return finding.with { $0.deadline = update.expiry }
  }
}
