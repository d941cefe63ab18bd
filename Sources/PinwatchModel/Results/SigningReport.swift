import PinwatchCore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The result of `pinwatch update sign`.
package struct SigningReport: Sendable {
  /// The hosts under the update's pins, enforced.
  package var check: CheckReport
  package let path: String
  /// Nil if nothing was written.
  package var update: UpdateReport?
  /// False if not even `--force` would sign it.
  package var canBeForced: Bool = true
  package var refused: [Target] = []
  package var unproven: [Target] = []

  package init(check: CheckReport, path: String) {
    self.check = check
    self.path = path
  }

  package var wasForced: Bool { update != nil && check.status != .pass }

  /// When the pins that some host fails, or may fail, start to be enforced.
  package var lockout: Date? {
    guard let contents = update?.contents, !(refused + unproven).isEmpty else { return nil }
    return contents.mode == .enforce ? contents.issued : contents.expiry
  }
}
