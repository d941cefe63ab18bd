import PinwatchSupport

/// The policy that applies now. A file that has gone wrong leaves the last good one in force.
final class PolicySource: Sendable {
  private struct State {
    var policy: Policy
    /// What the file last held, or why it could not be read, so that each change is logged once.
    var seen: Result<[UInt8], PinwatchError>?
    var problem: PinwatchError?
  }

  private static let sizeLimit: Int = 1 << 20

  private let settings: Settings
  private let state: Locked<State>

  var current: Policy { state.withLock { $0.policy } }
  /// Why the file is not in force, if it is not.
  var problem: PinwatchError? { state.withLock { $0.problem } }

  init(settings: Settings) throws(PinwatchError) {
    self.settings = settings
    state = Locked(State(policy: Policy(fallback: Policy.Rule(mode: settings.mode))))
    _ = try reloadIfChanged()
  }

  /// - Returns: Whether a new policy is in force.
  func reloadIfChanged() throws(PinwatchError) -> Bool {
    guard let file = settings.policyFile else { return false }
    let contents = Result { () throws(PinwatchError) in try Files.read(file, limit: Self.sizeLimit) }
    guard state.withLock({ $0.seen != contents }) else { return false }
    state.withLock { $0.seen = contents }
    do {
      let policy = try PolicyReader(file: file, appIDs: settings.appIDs).read(contents.get(), mode: settings.mode)
      state.withLock { $0 = State(policy: policy, seen: contents) }
      return true
    } catch {
      state.withLock { $0.problem = error }
      throw error
    }
  }
}
