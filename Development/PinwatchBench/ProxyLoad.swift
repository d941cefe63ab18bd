import PinwatchLab
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Asks `pinwatch-server` questions as a busy proxy does: on connections that stay open, one at a time on each.
struct ProxyLoad {
  struct Question: Sendable {
    let bytes: [UInt8]
    /// The attested key that the answer has to name.
    let keyID: String
  }

  private static let connectionCount: Int = 64
  private static let patienceInMilliseconds: Int32 = 10_000

  private let connections: [Connection]

  init(port: UInt16) throws {
    connections = try (0..<Self.connectionCount).map { _ in try Connection(to: "127.0.0.1", port: port) }
  }

  /// Sends each question once. Throws unless every answer is 200, and says that the right key is verified.
  /// - Returns: The answers a second.
  func rate(of questions: [Question]) throws -> Double {
    var unsent = questions[...]
    var awaited: [String] = connections.map { _ in "" }
    var watches = connections.map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
    func askNext(on index: Int) throws {
      guard let question = unsent.popFirst() else {
        watches[index].fd = -1
        return
      }
      awaited[index] = question.keyID
      guard writeAll(question.bytes, to: watches[index].fd) else { throw LabError("the server closed a connection") }
    }

    let start = ContinuousClock.now
    for index in connections.indices { try askNext(on: index) }
    var answerCount = 0
    while answerCount < questions.count {
      guard poll(&watches, nfds_t(connections.count), Self.patienceInMilliseconds) > 0 else {
        throw LabError("the server stopped answering")
      }
      for index in connections.indices where watches[index].revents != 0 {
        try Self.readAnswer(on: connections[index], naming: awaited[index])
        answerCount += 1
        try askNext(on: index)
      }
    }
    return Double(answerCount) / (start.duration(to: .now) / .seconds(1))
  }

  /// The server writes so short an answer whole. Part of one would fail the run.
  private static func readAnswer(on connection: Connection, naming keyID: String) throws {
    let answer = connection.receive(upTo: 1_000).text
    let lines = ["\r\nX-Attest-Status: verified\r\n", "\r\nX-Attest-Key-Id: \(keyID)\r\n", "\r\n\r\n"]
    guard answer.hasPrefix("HTTP/1.1 200 "), lines.allSatisfy({ strstr(answer, $0) != nil }) else {
      throw LabError("the server gave a wrong answer: \(answer)")
    }
  }
}
