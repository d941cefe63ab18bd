import PinwatchCore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The date, and the few things about the rules that a user can set.
package struct RuleSettings: Sendable {
  /// Rules never read the clock, so that `--at` holds everywhere.
  package let time: Date
  /// How long before a chain expires to warn. Nil for the last fifth of the leaf's life, up to 14 days.
  package var expiryDays: Int?
  /// Whether pinning nothing is an error.
  package var requiresPins: Bool = false
  /// Whether a version that ignores the pins stays a warning even so.
  package var toleratesVersionsWithoutPins: Bool = false
  /// The keys that an app has built in, of which one has to have signed an update. With none, that is not checked.
  package var updateKeys: [P256Point] = []

  package init(time: Date) {
    self.time = time
  }
}
