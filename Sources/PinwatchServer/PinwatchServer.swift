import Dispatch
import PinwatchKit
import PinwatchService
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

/// The process around `Server`: its signals, its limits and its exit status, which are those of `pinwatch`.
@main
struct PinwatchServer {
  /// Both listeners' connections, with room to spare.
  private static let wantedDescriptors: rlim_t = 4096

  static func main() async {
    let words = Array(CommandLine.arguments.dropFirst())
    if words.contains("--help") || words.contains("-h") { return print(Server.helpPage, terminator: "") }
    if words == ["--version"] || words == ["-V"] { return print("pinwatch-server \(projectVersion)") }
    // The store holds the key that signs tokens.
    umask(0o077)
    raiseDescriptorLimit()
    // A log that nobody reads any more, or a full disk, should not end the service.
    for number in [SIGPIPE, SIGXFSZ, SIGHUP] { signal(number, SIG_IGN) }
    let (stopRequests, requestStop) = AsyncStream.makeStream(of: Void.self)
    let watchers = [SIGTERM, SIGINT].map { watch(for: $0, telling: requestStop) }
    defer { withExtendedLifetime(watchers) {} }
    do {
      let server = try await Server.start(words: words, environment: ProcessInfo.processInfo.environment)
      for await _ in stopRequests { break }
      await server.stop()
    } catch {
      let hint = error.hint.map { "  fix: \($0.printable)\n" } ?? ""
      _ = writeAll(Array("pinwatch-server: \(error.description.printable)\n\(hint)".utf8), to: STDERR_FILENO)
      exit(error.code.exitStatus)
    }
  }

  private static func raiseDescriptorLimit() {
    var limit = rlimit()
    guard getrlimit(SystemCalls.descriptorLimit, &limit) == 0, limit.rlim_cur < wantedDescriptors else { return }
    limit.rlim_cur = min(wantedDescriptors, limit.rlim_max)
    setrlimit(SystemCalls.descriptorLimit, &limit)
  }

  private static func watch(for number: Int32, telling listener: AsyncStream<Void>.Continuation)
    -> any DispatchSourceSignal
  {
    signal(number, SIG_IGN)
    let source = DispatchSource.makeSignalSource(signal: number)
    source.setEventHandler { listener.yield() }
    source.resume()
    return source
  }
}

extension PinwatchError.Code {
  fileprivate var exitStatus: Int32 {
    switch self {
    case .misuse: 64
    case .badInput: 65
    case .cannotWrite: 74
    }
  }
}
