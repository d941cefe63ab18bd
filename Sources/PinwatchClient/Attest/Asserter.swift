import Foundation
import PinwatchCore

/// Sends requests with an App Attest assertion, and repeats one only where the server says that it did not act on it.
struct Asserter: Sendable {
  private enum Outcome {
    case answered(Reply)
    /// The challenge or the counter was used up, and the key is sound.
    case stale(AttestError)
    case deadKey(AttestError)
  }

  private struct DeadKey: Error {
    let error: AttestError
  }

  private static let staleLimit: Int = 3

  let enrolment: Enrolment
  let server: AttestServer
  let courier: Courier
  let apple: AppAttest
  let cryptography: any DeviceCryptography
  /// One request at a time, since a request that is overtaken arrives with too low a counter.
  let queue: WorkQueue

  func send(_ draft: Draft, purpose: String) async throws -> Reply {
    var staleCount = 0
    var mayReplaceKey = true
    while true {
      let keyID = try await enrolment.keyID()
      let outcome = try await queue.run { [mayReplaceKey] in
        let outcome = try await attempt(draft, purpose: purpose, keyID: keyID)
        if case .deadKey = outcome, mayReplaceKey { try await enrolment.giveUp(keyID) }
        return outcome
      }
      switch outcome {
      case .answered(let reply): return reply
      case .stale(let error):
        staleCount += 1
        guard staleCount < Self.staleLimit else { throw error }
      case .deadKey(let error):
        guard mayReplaceKey else { throw enrolment.pause(after: error) }
        mayReplaceKey = false
      }
    }
  }

  private func attempt(_ draft: Draft, purpose: String, keyID: String) async throws -> Outcome {
    guard await !enrolment.isDead(keyID) else {
      return .deadKey(AttestError(.retryLater, "the App Attest key was replaced while the request waited"))
    }
    let challenge = try await server.challenge(purpose: purpose).challenge
    let reply: Reply
    do {
      reply = try await courier.send(draft) { try await headers(asserting: $0, challenge: challenge, keyID: keyID) }
    } catch let dead as DeadKey {
      return .deadKey(dead.error)
    }
    return switch reply.refusal {
    case .stale: .stale(reply.error(about: "the assertion"))
    case .unknownKey: .deadKey(reply.error(about: "the assertion"))
    case .rejected, .retryLater, nil: .answered(reply)
    }
  }

  private func headers(asserting parts: RequestParts, challenge: Data, keyID: String) async throws -> [String: String] {
    let request = AssertedRequest(challenge: challenge, method: parts.method, path: parts.path, body: parts.body)
    let clientData = try request.clientData(using: cryptography)
    do {
      let assertion = try await apple.generateAssertion(keyID, clientData: clientData)
      return [
        "X-Attest-Key-Id": keyID, "X-Attest-Challenge": challenge.base64EncodedString(),
        "X-Attest-Assertion": assertion.base64EncodedString(),
      ]
    } catch {
      try Task.checkCancellation()
      let failure = AttestError(fromApple: error, doing: "make an assertion")
      switch error as? DeviceCheckError {
      // Devices give the last two as well for a key that a restore has left behind.
      case .invalidKey, .invalidInput, .unknownSystemFailure: throw DeadKey(error: failure)
      case .featureUnsupported, .serverUnavailable, nil: throw failure
      }
    }
  }
}
