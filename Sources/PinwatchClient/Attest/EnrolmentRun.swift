import Foundation

/// One try at getting a key enrolled, from whatever state the Keychain holds. Each key that is attested counts against
/// the device in Apple's fraud metric, so a key is given up only when it is certain to be of no use.
struct EnrolmentRun: Sendable {
  /// A key that can no longer be attested, and that the server does not have.
  private struct KeyIsSpent: Error {
    let error: AttestError
  }

  let keychain: Keychain
  let item: Keychain.Item<KeyRecord>
  let server: AttestServer
  let apple: AppAttest
  let backOff: BackOff
  let clock: any DeviceClock

  /// The id of a key that the server has.
  /// - Parameter deadKeys: Keys that have stopped working. The stored one is replaced only if it is among them.
  func findOrEnrol(without deadKeys: Set<String>) async throws -> String {
    let stored = try await keychain.readUnlessDamaged(item).flatMap { deadKeys.contains($0.keyID) ? nil : $0 }
    if let stored, stored.isEnrolled { return stored.keyID }
    try backOff.check()
    do {
      return try await enrol(stored)
    } catch is KeyIsSpent {
      do {
        return try await enrol(nil)
      } catch let spent as KeyIsSpent {
        throw backOff.pause(after: spent.error)
      }
    }
  }

  private func enrol(_ unfinished: KeyRecord?) async throws -> String {
    var record: KeyRecord
    if let unfinished { record = unfinished } else { record = try await makeKey() }
    do {
      if let attestation = record.attestation, let challenge = record.challenge {
        // An earlier upload may have arrived, and only its answer been lost.
        if try await !server.isEnrolled(record.keyID) {
          try await upload(attestation, of: record.keyID, for: challenge, isFresh: false)
        }
      } else {
        let challenge = try await usableChallenge(for: &record)
        let attestation = try await attest(record.keyID, for: challenge)
        record.attestation = attestation
        try await keychain.write(record, to: item)
        try await upload(attestation, of: record.keyID, for: challenge, isFresh: true)
      }
    } catch let spent as KeyIsSpent {
      guard try await server.isEnrolled(record.keyID) else {
        try await keychain.delete(item)
        throw spent
      }
    }
    try await keychain.write(KeyRecord(keyID: record.keyID, isEnrolled: true), to: item)
    return record.keyID
  }

  private func makeKey() async throws -> KeyRecord {
    let record: KeyRecord
    do {
      record = KeyRecord(keyID: try await apple.generateKey())
    } catch {
      throw AttestError(fromApple: error, doing: "make an App Attest key")
    }
    try await keychain.write(record, to: item)
    return record
  }

  /// Apple asks for the same hash when a call is repeated, so the challenge is kept for as long as the server keeps it.
  private func usableChallenge(for record: inout KeyRecord) async throws -> KeyRecord.Challenge {
    if let kept = record.challenge, kept.isUsable(at: clock.now) { return kept }
    let given = try await server.challenge(purpose: "enrol")
    let challenge = KeyRecord.Challenge(
      bytes: given.challenge, received: clock.now, lifetime: given.expiresIn, retryAfter: given.retryAfter)
    record.challenge = challenge
    try await keychain.write(record, to: item)
    return challenge
  }

  private func attest(_ keyID: String, for challenge: KeyRecord.Challenge) async throws -> Data {
    do {
      return try await apple.attestKey(keyID, challenge: challenge.bytes)
    } catch {
      var failure = AttestError(fromApple: error, doing: "have its key attested")
      switch error {
      case DeviceCheckError.serverUnavailable, is TimedOut: failure.retryAfter = challenge.retryAfter
      case DeviceCheckError.invalidKey: throw KeyIsSpent(error: failure)
      default: try await keychain.delete(item)
      }
      throw failure.kind == .unsupported ? failure : backOff.pause(after: failure)
    }
  }

  /// - Parameter isFresh: False for an attestation that has waited, and that the server may refuse for its age alone.
  private func upload(_ attestation: Data, of keyID: String, for challenge: KeyRecord.Challenge, isFresh: Bool)
    async throws
  {
    let reply: Reply
    do {
      reply = try await server.upload(attestation, keyID: keyID, challenge: challenge.bytes)
    } catch {
      guard (try? await server.isEnrolled(keyID)) == true else { throw error }
      return
    }
    guard !reply.isSuccess else { return }
    let error = server.error(from: reply, about: "the attestation")
    switch reply.refusal {
    case .rejected where isFresh:
      // A second key would meet the same answer.
      try await keychain.delete(item)
      throw backOff.pause(after: error)
    case .rejected, .stale, .unknownKey: throw KeyIsSpent(error: error)
    // Anything else, such as a gateway that wants a sign-in, says nothing about the key.
    case .retryLater, nil: throw error
    }
  }
}
