import Foundation
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Fetches updates, and keeps the ledger in a file.
final class Updater: Sendable {
  private struct State {
    /// Nil until the file has been read.
    var ledger: UpdateLedger?
    var lastAttempt: Date?
    /// How long to wait if the last attempt failed, and no connection does.
    var interval: TimeInterval = 0
    var didSucceed: Bool = false

    /// An update that is missing or has expired can stay so for months, and every install would ask once a minute.
    mutating func noteAttempt(at time: Date) {
      lastAttempt = time
      interval = didSucceed ? shortestInterval : min(max(2 * interval, shortestInterval), routineInterval)
      didSucceed = false
    }
  }

  private static let fileName: String = "updates.json"
  private static let routineInterval: TimeInterval = 3600
  /// Between attempts, and between fetches while connections are failing.
  private static let shortestInterval: TimeInterval = 60
  /// A refused request waits for the fetch, so a server that drips bytes must not hold it for long.
  private static let timeLimit: TimeInterval = 30

  private let source: PinUpdateSource
  private let rules: UpdateLedger.Rules
  private let device: any Device
  private let state: Locked<State> = Locked(State())
  private let fetching: SharedWork<Void> = SharedWork()

  init(source: PinUpdateSource, device: any Device) throws(ClientSetupError) {
    self.source = source
    self.device = device
    rules = UpdateLedger.Rules(
      keys: try Self.readKeys(source.publicKeys), app: device.app.bundleID, minimumSerial: source.minimumSerial,
      cryptography: device.cryptography)
  }

  var current: PinUpdate? { try? state.withLock { try loadLedger(into: &$0) }.current }

  var running: Task<Void, any Error>? { fetching.current }

  func startIfDue(afterFailure: Bool) {
    let now = device.clock.now
    let isDue = state.withLock { state in
      let routine = state.didSucceed ? Self.routineInterval : state.interval
      return state.lastAttempt?.isWithin(afterFailure ? Self.shortestInterval : routine, before: now) != true
    }
    if isDue { start() }
  }

  @discardableResult
  func start() -> Task<Void, any Error> {
    fetching.join { [self] in
      state.withLock { $0.noteAttempt(at: device.clock.now) }
      do throws(PinUpdateError) {
        try await take(download())
      } catch {
        source.onFetch(error)
        throw error
      }
      source.onFetch(nil)
    }
  }

  private static func readKeys(_ texts: [String]) throws(ClientSetupError) -> [P256Point] {
    let keys = texts.map(P256Point.init(text:))
    if let index = keys.firstIndex(of: nil) {
      throw ClientSetupError(
        "update key \(index + 1) is not a P-256 public key; use the .pub file that `pinwatch update keygen` wrote")
    }
    guard keys.count >= 2, Set(keys).count == keys.count else {
      throw ClientSetupError(
        "updates need two or more public keys, all different, so that one can replace another that is lost or stolen")
    }
    return keys.compactMap { $0 }
  }

  private func download() async throws(PinUpdateError) -> Data {
    // Wrong pins must not be able to block their own remedy. The signature is what makes this safe.
    let transport = device.network.makeTransport(judgedBy: nil)
    let request = URLRequest("GET", source.url, from: device.app)
    let task = Task { try await transport.send(request, options: TransportOptions(sizeLimit: SignedUpdate.sizeLimit)) }
    defer { task.cancel() }
    let reply: Reply
    do {
      reply = try await task.waitForValue(atMost: Self.timeLimit, on: device.clock)
    } catch let error as URLError where error.code == .dataLengthExceedsMaximum {
      throw PinUpdateError(.malformed, "it is larger than \(SignedUpdate.sizeLimit >> 10) KiB")
    } catch {
      let cause = error is TimedOut ? "the server took too long" : error.localizedDescription
      throw PinUpdateError(.unavailable, "it could not be fetched: \(cause)")
    }
    guard reply.status == 200 else { throw PinUpdateError(.unavailable, "the server answered \(reply.status)") }
    return reply.body
  }

  private func take(_ bytes: Data) async throws(PinUpdateError) {
    do {
      try await device.queues.queue(named: Self.fileName).run { [self] in
        try state.withLock { try take(bytes, into: &$0) }
      }
    } catch let refusal as UpdateRefusal {
      throw PinUpdateError(refusal)
    } catch {
      throw PinUpdateError(.unavailable, "the stored updates cannot be read: \(error.localizedDescription)")
    }
  }

  private func take(_ bytes: Data, into state: inout State) throws {
    var ledger = try loadLedger(into: &state)
    // Another `Pinning` may have stored a higher serial or a revocation, which writing over the file would undo.
    if let stored = try? readFile() { ledger = ledger.merging(stored) }
    state.ledger = ledger
    let next = try ledger.taking(Array(bytes), at: device.clock.now)
    state.ledger = next
    state.didSucceed = true
    // A full disk must not keep users locked out. The update applies anyway, and the next fetch stores it.
    try? device.files.write(StoredFormat.encode(next.contents), to: Self.fileName)
  }

  /// A file that cannot be read now may hold a serial or a revocation, so that throws. A damaged one will never be
  /// read, and refusing every update for its sake would lock the user out for good.
  private func loadLedger(into state: inout State) throws -> UpdateLedger {
    if let ledger = state.ledger { return ledger }
    let ledger = UpdateLedger(try readFile() ?? UpdateLedger.Contents(), rules: rules)
    state.ledger = ledger
    return ledger
  }

  private func readFile() throws -> UpdateLedger.Contents? {
    try device.files.read(Self.fileName).flatMap { StoredFormat.decode(UpdateLedger.Contents.self, from: $0) }
  }
}
