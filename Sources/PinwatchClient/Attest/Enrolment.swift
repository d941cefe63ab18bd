import Foundation

/// The App Attest key of one account. However many callers want it at once, they wait for one enrolment.
actor Enrolment {
  private static let waitLimit: TimeInterval = 30

  private let run: EnrolmentRun
  /// Shared with any other client for the same account.
  private let queue: WorkQueue
  private let enrolling: SharedWork<String> = SharedWork()
  private var enrolledKey: String?
  private var deadKeys: Set<String> = []

  /// - Parameter name: Stands for the server and the account.
  init(name: String, server: AttestServer, apple: AppAttest, device: any Device) {
    run = EnrolmentRun(
      keychain: Keychain(section: "attest", on: device), item: Keychain.Item(name, protection: .afterFirstUnlock),
      server: server, apple: apple, backOff: device.queues.backOff(named: "enrolment \(name)", on: device.clock),
      clock: device.clock)
    queue = device.queues.queue(named: "enrolment \(name)")
  }

  /// A caller that gives up, or is cancelled, leaves the enrolment running for the others.
  func keyID() async throws -> String {
    guard run.apple.isSupported else { throw AttestError(.unsupported, "this device has no App Attest") }
    if let enrolledKey { return enrolledKey }
    try Task.checkCancellation()
    let task = enrolling.join { [run, queue, deadKeys] in
      try await queue.run { try await run.findOrEnrol(without: deadKeys) }
    }
    do {
      let keyID = try await task.waitForValue(atMost: Self.waitLimit, on: run.clock)
      if !isDead(keyID) { enrolledKey = keyID }
      return keyID
    } catch is TimedOut {
      throw AttestError(.retryLater, "enrolment is still going on after \(Int(Self.waitLimit)) seconds")
    }
  }

  func isDead(_ keyID: String) -> Bool { deadKeys.contains(keyID) }

  /// A caller can only give up the key that failed it, and never the one that has since replaced that. While no new
  /// key may be made it throws and keeps the key, which may still work for other requests.
  func giveUp(_ keyID: String) throws(AttestError) {
    guard !isDead(keyID) else { return }
    try run.backOff.check()
    discard(keyID)
  }

  /// Holds back the next new key, after one that did not help.
  nonisolated func pause(after error: AttestError) -> AttestError { run.backOff.pause(after: error) }

  func forget() async throws {
    try await queue.run { [run] in try await run.keychain.delete(run.item) }
    if let enrolledKey { discard(enrolledKey) }
  }

  private func discard(_ keyID: String) {
    deadKeys.insert(keyID)
    if enrolledKey == keyID { enrolledKey = nil }
  }
}
