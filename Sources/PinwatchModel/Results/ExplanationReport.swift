import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Why a device reported a failure.
package struct FailureExplanation: Hashable, Sendable {
  package enum Cause: String, CaseIterable, Sendable {
    /// A valid public chain that the pins miss.
    case stalePins = "stale-pins"
    /// A chain that leads to no public root.
    case interception
    /// A public chain that no client would take, as when it has expired or is for another name.
    case badChain = "bad-chain"
    case unknown
  }

  /// What the pins of `--against` make of a valid chain.
  package enum CurrentPins: String, Sendable {
    case match, mismatch, unpinned
  }

  package let cause: Cause
  /// It may quote the report.
  package let reason: String
  package let advice: String
  package var currentPins: CurrentPins?

  package init(_ cause: Cause, _ reason: String, advice: String) {
    self.cause = cause
    self.reason = reason
    self.advice = advice
  }
}

/// The result of `pinwatch explain`.
package struct ExplanationReport: Sendable {
  /// One failure report. All of it but the explanation is only what a stranger claims.
  package struct Entry: Sendable {
    package let location: Location
    package let explanation: FailureExplanation
    /// Nil if the report could not be read.
    package var host: Host?
    package var port: UInt16?
    package var time: Date?
    package var app: String?
    package var appVersion: String?
    package var wasEnforced: Bool?
    /// The pins of its chain, leaf first.
    package var chain: [String] = []

    package init(location: Location, explanation: FailureExplanation) {
      self.location = location
      self.explanation = explanation
    }
  }

  package let entries: [Entry]

  package init(entries: [Entry]) {
    self.entries = entries
  }

  /// A cause is an answer, and no failure of the run.
  package var status: Status { entries.contains { $0.host == nil } ? .unknown : .pass }
}
