import PinwatchLab
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// The rate and the memory of `pinwatch-server`'s forward-auth. It prints every row, and then throws if any has missed
/// its target.
final class ServerBench {
  private static let runs: Int = 5
  private static let questionsInRun: Int = 20_000
  private static let megabyteLimit: Double = 64
  /// With a million keys, as a share of the rate with a thousand.
  private static let leastShare: Double = 0.8
  private static let floodSize: Int = 1_000
  private static let floodMegabyteLimit: Double = 128
  private static let soakTime: Duration = .seconds(130)

  private let binary: String
  private let workspace: Workspace
  private var misses: [String] = []

  init(binary: String) throws {
    self.binary = binary
    workspace = try Workspace()
  }

  func measure() throws {
    for store in LabDeployment.Store.allCases { try measureRates(on: store) }
    try flood()
    try checkTargets()
  }

  /// Keeps one process busy while its table of proofs is full, and is swept.
  func soak() throws {
    for store in LabDeployment.Store.allCases {
      let api = try GuardedAPI.enrol(on: store, binary: binary)
      try api.addProofs(perSecond: 10_000)
      let server = try api.start()
      let load = try ProxyLoad(port: server.internalPort)
      var rates = Comparison()
      let end = ContinuousClock.now + Self.soakTime
      while ContinuousClock.now < end {
        try rates.add(own: load.rate(of: api.signQuestions(count: 100_000)), other: workspace.opensslVerifyRate())
      }
      report("forward-auth on \(store.title), with a full table of proofs", rates, atLeast: store.leastRatio)
      report(megabytes: try peakMegabytes(of: server), of: "that server", under: Self.megabyteLimit)
      print("| proofs in its table at the end | \(try api.countRows(of: "proofs") ?? 0) | | | |")
    }
    try checkTargets()
  }

  /// Each run has a new process, which has verified none of the tokens yet.
  private func measureRates(on store: LabDeployment.Store) throws {
    let small = try GuardedAPI.enrol(on: store, binary: binary)
    let large = try GuardedAPI.enrol(on: store, binary: binary)
    try large.addKeys(upTo: 1_000_000)
    var rates = Comparison()
    var growth = Comparison()
    var starts = Comparison()
    var peak = 0.0
    for _ in 0..<Self.runs {
      let (few, many) = try (run(small), run(large))
      try rates.add(own: few.rate, other: workspace.opensslVerifyRate())
      growth.add(own: many.rate, other: few.rate)
      starts.add(own: many.startMilliseconds, other: few.startMilliseconds)
      peak = max(peak, few.megabytes, many.megabytes)
    }
    report("forward-auth on \(store.title) (more is better)", rates, atLeast: store.leastRatio)
    report("the same, with a million keys", growth, beside: "1,000 keys", atLeast: Self.leastShare)
    print(starts.row("starting with a million keys", beside: "1,000 keys", unit: "ms"))
    report(megabytes: peak, of: "forward-auth on \(store.title)", under: Self.megabyteLimit)
  }

  private func run(_ api: GuardedAPI) throws -> (rate: Double, megabytes: Double, startMilliseconds: Double) {
    let questions = try api.signQuestions(count: Self.questionsInRun)
    let launch = ContinuousClock.now
    let server = try api.start()
    let startTime = launch.duration(to: .now)
    let rate = try ProxyLoad(port: server.internalPort).rate(of: questions)
    return (rate, try peakMegabytes(of: server), startTime / .milliseconds(1))
  }

  /// The public listener gets requests that are too large, and then requests that are nearly so and never end.
  private func flood() throws {
    var limit = rlimit()
    getrlimit(SystemCalls.descriptorLimit, &limit)
    limit.rlim_cur = max(limit.rlim_cur, min(rlim_t(2 * Self.floodSize), limit.rlim_max))
    setrlimit(SystemCalls.descriptorLimit, &limit)
    let server = try LabDeployment(binary: binary).start()
    func sendToAll(_ text: String) throws -> [Connection] {
      let bytes = Array(text.utf8)
      let connections = try (0..<Self.floodSize).map { _ in try Connection(to: "127.0.0.1", port: server.publicPort) }
      for connection in connections { connection.send(bytes) }
      return connections
    }
    let head = "POST /v1/keys HTTP/1.1\r\nHost: a\r\nX-Padding: \(String(repeating: "a", count: 12_000))\r\n"
    let body = String(repeating: "a", count: 0xf000)
    let chunk = "f000\r\n\(body)\r\n"
    for connection in try sendToAll("\(head)Transfer-Encoding: chunked\r\n\r\n\(chunk)\(chunk)0\r\n\r\n") {
      let answer = try LabResponse(from: connection)
      guard [413, 503].contains(answer.status) else { throw LabError("an oversized request got \(answer)") }
    }
    let slow = try sendToAll("\(head)Content-Length: 65000\r\n\r\n\(body)")
    let deadline = ContinuousClock.now + .seconds(15)
    guard slow.allSatisfy({ $0.receive().isEmpty && ContinuousClock.now < deadline }),
      try server.send(LabRequest("GET", "/healthz")).status == 200
    else { throw LabError("the server did not drop the slow requests, and go on") }
    report(
      megabytes: try peakMegabytes(of: server), of: "1,000 oversized and 1,000 slow requests",
      under: Self.floodMegabyteLimit)
  }

  private func peakMegabytes(of server: LabServer) throws -> Double {
    let line = try workspace.run(["grep", "VmHWM", "/proc/\(server.child.processID)/status"]).output
    guard let kibibytes = Double(line.filter(\.isNumber)) else { throw LabError("/proc gave no peak of memory") }
    return kibibytes * 1_024 / 1_000_000
  }

  private func report(
    _ work: String, _ rates: Comparison, beside peer: String = "`openssl speed ecdsap256`", atLeast least: Double
  ) {
    let row = rates.row(work, beside: peer, unit: "a second")
    print(row)
    if rates.ratio < least { misses.append("\(row) is below \(least)") }
  }

  private func report(megabytes: Double, of work: String, under limit: Double) {
    let row = "| peak memory, \(work) | \(megabytes.text(places: 0)) MB | | | |"
    print(row)
    _ = fflush(nil)
    if megabytes >= limit { misses.append("\(row) is not under \(limit.text(places: 0)) MB") }
  }

  private func checkTargets() throws {
    guard misses.isEmpty else { throw LabError("a target was missed:\n" + misses.joined(separator: "\n")) }
  }
}

extension LabDeployment.Store {
  fileprivate var title: String { self == .sqlite ? "SQLite" : "PostgreSQL" }
  /// Of OpenSSL's rate on one core.
  fileprivate var leastRatio: Double { self == .sqlite ? 0.4 : 0.25 }
}
