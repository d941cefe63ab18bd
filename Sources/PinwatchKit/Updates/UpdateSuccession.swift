import PinwatchConfig
import PinwatchCore
import PinwatchSupport

/// What a new update does to the one that it is written over. An update replaces the last one whole, so what it leaves
/// out is lost.
struct UpdateSuccession {
  let update: PinUpdate
  let keyID: String

  func notices(replacing file: UpdateFile, at path: String) -> [String] {
    guard let old = try? file.readWithoutVerifying(), let oldKeyID = file.keyID, old.app == update.app else {
      return []
    }

    var changes: [String] = []
    // Apps forget the serial of a key that is revoked.
    if old.serial >= update.serial, !update.revokedKeys.contains(oldKeyID) {
      changes.append("had serial \(old.serial), so apps that hold it will refuse this one")
    }
    if old.revokedKeys.contains(keyID) {
      changes.append("revoked this signing key, so apps that hold it will refuse this one")
    } else if !Set(old.revokedKeys).isSubset(of: update.revokedKeys) {
      changes.append("revoked a key that this one does not, so new installs will trust it; give --revoke again")
    }
    let dropped = old.domains.filter { !$0.entries.isEmpty && !covers($0.name) }.map(\.name.description)
    if !dropped.isEmpty { changes.append("pinned \(dropped.listed()), which this one leaves unpinned") }
    if !old.sealingKeys.isEmpty, update.sealingKeys.isEmpty {
      changes.append("had a sealing key, so apps will go back to the built-in one; give --sealing-key again")
    }
    return changes.map { "the update that was in \(path) \($0)" }
  }

  private func covers(_ host: HostName) -> Bool {
    !update.policy.indicesOfDomains(governing: host, on: .pinwatch).isEmpty
  }
}
