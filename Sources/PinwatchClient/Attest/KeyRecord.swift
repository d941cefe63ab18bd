import Foundation

/// How far an App Attest key has got. It is stored after each step, so that a launch goes on where the last one died.
struct KeyRecord: Codable, Sendable {
  struct Challenge: Codable, Sendable {
    let bytes: Data
    let received: Date
    let lifetime: TimeInterval
    /// How long the server asks us to wait if Apple cannot be reached.
    let retryAfter: TimeInterval?

    /// A key can be attested only once, so that is not risked on a challenge that may expire on the way.
    func isUsable(at time: Date) -> Bool { received.isWithin(0.8 * lifetime, before: time) }
  }

  /// In base64, as Apple gives it.
  let keyID: String
  var challenge: Challenge?
  /// Kept until the server is known to have it, since Apple will not give another.
  var attestation: Data?
  var isEnrolled: Bool = false
}
