import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif
#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

extension Workspace {
  /// A running program. It is ended when it is released.
  package final class Child {
    private static let timeLimit: Duration = .seconds(120)

    private let workspace: Workspace
    /// The start of the names of the files that stand in for the program's three streams.
    private let stem: String = ".run/\(UUID())"
    /// Zero unless the program is running.
    private var identifier: pid_t = 0
    private var startedAt: ContinuousClock.Instant = .now

    init(in workspace: Workspace) {
      self.workspace = workspace
    }

    deinit { kill() }

    func start(_ words: [String], environment: [String: String], input: [UInt8]) throws {
      try workspace.write(stem + ".in", bytes: input)
      // The shell only changes folder and redirects: the program's own words reach it as arguments, unparsed.
      let script = #"cd "$1" && stem=$2 && shift 2 && exec "$@" <"$stem.in" >"$stem.out" 2>"$stem.err""#
      let arguments = (["/bin/sh", "-c", script, "sh", workspace.path, stem] + words).map { strdup($0) }
      let settings = variables(adding: environment).map { name, value in strdup("\(name)=\(value)") }
      defer { for text in arguments + settings { free(text) } }

      var attributes = SystemCalls.blankSpawnAttributes
      posix_spawnattr_init(&attributes)
      defer { posix_spawnattr_destroy(&attributes) }
      // Signals reach the program as they would from a terminal, whatever this thread blocks or ignores.
      var allSignals = sigset_t()
      sigfillset(&allSignals)
      posix_spawnattr_setsigdefault(&attributes, &allSignals)
      var noSignals = sigset_t()
      sigemptyset(&noSignals)
      posix_spawnattr_setsigmask(&attributes, &noSignals)
      posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK))

      startedAt = .now
      let code = posix_spawn(&identifier, "/bin/sh", nil, &attributes, arguments + [nil], settings + [nil])
      guard code == 0 else { throw LabError("cannot start \(words): \(describe(errno: code))") }
    }

    private func variables(adding environment: [String: String]) -> [String: String] {
      let inherited = ProcessInfo.processInfo.environment
      let searchPath = inherited["PATH", default: "/usr/bin:/bin"] + ":/usr/sbin"
      // With a list always named, no run can go to the vendor's address for one.
      var variables = ["PATH": searchPath, "HOME": workspace.path, "PINWATCH_CT_LOGS": "logs.json"]
      variables["TSAN_OPTIONS"] = inherited["TSAN_OPTIONS"]
      return variables.merging(environment) { _, given in given }
    }

    /// As Ctrl-C would.
    package func interrupt() { if identifier > 0 { sendSignal(identifier, SIGINT) } }

    /// As a service manager would.
    package func terminate() { if identifier > 0 { sendSignal(identifier, SIGTERM) } }

    /// Zero unless the program is running.
    package var processID: pid_t { identifier }

    /// What it has printed so far.
    package var output: String { (try? workspace.bytes(of: stem + ".out").text) ?? "" }
    package var errors: String { (try? workspace.bytes(of: stem + ".err").text) ?? "" }

    package func kill() {
      guard identifier > 0 else { return }
      sendSignal(identifier, SIGKILL)
      waitpid(identifier, nil, 0)
      identifier = 0
    }

    package func wait() throws -> Outcome {
      var status: Int32 = 0
      let deadline = ContinuousClock.now + Self.timeLimit
      while waitpid(identifier, &status, WNOHANG) != identifier {
        guard ContinuousClock.now < deadline else { throw LabError("the program did not end") }
        usleep(2_000)
      }
      return try outcome(of: status)
    }

    /// Blocks with no limit, where the polling of `wait` would blur a measurement.
    package func waitExactly() throws -> Outcome {
      var status: Int32 = 0
      while waitpid(identifier, &status, 0) < 0, errno == EINTR {}
      return try outcome(of: status)
    }

    private func outcome(of status: Int32) throws -> Outcome {
      let duration = ContinuousClock.now - startedAt
      identifier = 0
      let endingSignal = status & 0x7f
      return try Outcome(
        status: endingSignal == 0 ? status >> 8 : -endingSignal, output: workspace.bytes(of: stem + ".out").text,
        errors: workspace.bytes(of: stem + ".err").text, duration: duration)
    }
  }
}

/// `Child.kill` hides the C function inside the class.
private func sendSignal(_ process: pid_t, _ signal: Int32) { kill(process, signal) }
