import Foundation
import PinwatchCore

/// What the app remembers of the updates that it has taken, and the rules for taking another. It does no I/O.
struct UpdateLedger: Sendable {
  /// The ledger as it is stored.
  struct Contents: Codable, Equatable, Sendable {
    /// The last update that each key signed, exactly as it came.
    var updates: [String] = []
    /// Thumbprints.
    var revokedKeys: [String] = []
  }

  /// What is built into the app.
  struct Rules: Sendable {
    /// From the lowest rank to the highest.
    let keys: [P256Point]
    let app: String
    let minimumSerial: Int64
    let cryptography: any SignatureVerifying
  }

  private struct Entry: Sendable {
    let signed: SignedUpdate
    let update: PinUpdate
  }

  private let rules: Rules
  /// By the signer's thumbprint. Each key's serial is kept apart, so that revoking one forgets only its own.
  private var entries: [String: Entry] = [:]
  private var revokedKeys: Set<String>

  /// Each stored update is verified again, since a new release of the app may have other keys or a higher minimum.
  init(_ contents: Contents, rules: Rules) {
    self.rules = rules
    revokedKeys = Set(contents.revokedKeys)
    for text in contents.updates {
      guard let entry = try? verify(Array(text.utf8)), entry.update.app == rules.app,
        entry.update.serial >= rules.minimumSerial
      else { continue }
      if let held = entries[entry.signed.keyID], held.update.serial >= entry.update.serial { continue }
      entries[entry.signed.keyID] = entry
    }
  }

  var contents: Contents {
    Contents(updates: entries.values.map(\.signed.text).sorted(), revokedKeys: revokedKeys.sorted())
  }

  /// The update whose pins apply, even if it has expired.
  var current: PinUpdate? { entries.values.map(\.update).max { $0.serial < $1.serial } }

  /// The revocations of both, and each key's higher serial.
  func merging(_ other: Contents) -> UpdateLedger {
    let own = contents
    guard own != other else { return self }
    let both = Contents(updates: own.updates + other.updates, revokedKeys: own.revokedKeys + other.revokedKeys)
    return UpdateLedger(both, rules: rules)
  }

  /// The ledger after taking an update. Taking the current one again changes nothing, and is no error.
  func taking(_ bytes: [UInt8], at time: Date) throws(UpdateRefusal) -> UpdateLedger {
    let entry = try verify(bytes)
    var next = self
    for thumbprint in revocations(in: entry) {
      next.revokedKeys.insert(thumbprint)
      next.entries[thumbprint] = nil
    }
    // The revoked keys' serials are gone by now, so a thief's huge serial cannot block the rescue.
    let isCurrent = entry.update == current && entries[entry.signed.keyID]?.update == current
    let lowestSerial = next.current.map { isCurrent ? $0.serial : $0.serial + 1 } ?? rules.minimumSerial
    try entry.update.checkAcceptable(forApp: rules.app, lowestSerial: lowestSerial, at: time)
    if !isCurrent { next.entries[entry.signed.keyID] = entry }
    return next
  }

  private func verify(_ bytes: [UInt8]) throws(UpdateRefusal) -> Entry {
    let signed = try SignedUpdate(bytes)
    guard !revokedKeys.contains(signed.keyID) else { throw .revokedKey(thumbprint: signed.keyID) }
    return Entry(signed: signed, update: try signed.verify(withOneOf: rules.keys, using: rules.cryptography))
  }

  /// A key can revoke only those that rank below it.
  private func revocations(in entry: Entry) -> [String] {
    let thumbprints = rules.keys.map { $0.thumbprint(using: rules.cryptography) }
    return thumbprints.prefix { $0 != entry.signed.keyID }.filter(entry.update.revokedKeys.contains)
  }
}
