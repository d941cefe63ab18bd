import PinwatchHTTP
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

@Suite struct ListenerTests {
  /// Answers with what it was given.
  private struct Echo: RequestHandler {
    func respond(to request: ServerRequest) async -> ServerResponse {
      guard (try? request.header("x-needed") == nil) != nil else { return ServerResponse(400) }
      let seen = [request.method, request.target, request.values(of: "x-a").joined(separator: "|"), request.body.text]
      return ServerResponse(200, headers: [("X-Empty", "")], body: Array(seen.joined(separator: " ").utf8))
    }

    func refuse(_ fault: RequestFault) -> ServerResponse {
      switch fault {
      case .malformed: ServerResponse(400)
      case .tooLarge: ServerResponse(413)
      case .busy: ServerResponse(503)
      }
    }
  }

  /// Other tests block the threads that tasks share, for longer than a client waits.
  private final class OwnThread: TaskExecutor {
    func enqueue(_ job: consuming ExecutorJob) {
      let job = UnownedJob(job)
      _ = detachThread { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
    }
  }

  private func withListener(
    limits: ListenerLimits = ListenerLimits(bodyBytes: 100), _ body: (UInt16) throws -> Void
  )
    async throws
  {
    signal(SIGPIPE, SIG_IGN)
    let listener = try HTTPListener(
      at: try #require(ListenAddress("127.0.0.1:0")), limits: limits, handler: Echo(), executor: OwnThread())
    let outcome = Result { try body(listener.address.port) }
    // Every connection has been closed by now, so a request that stays has leaked.
    for _ in 0..<6_000 where listener.hasRequests { try await Task.sleep(for: .milliseconds(10)) }
    #expect(!listener.hasRequests)
    await listener.stop()
    try outcome.get()
  }

  private func open(_ port: UInt16, sending text: String) throws -> Connection {
    let connection = try Connection(to: "127.0.0.1", port: port)
    connection.send(text.utf8)
    return connection
  }

  @Test func requestsArriveAsTheyWereSentOnOneConnection() async throws {
    try await withListener { port in
      let connection = try open(port, sending: "PATCH /a%2Fb?x=%20 HTTP/1.1\r\nHost: h\r\nX-A: 1 \r\nx-a: é\r\n\r\n")
      let first = try LabResponse(from: connection)
      #expect(first.body.text == "PATCH /a%2Fb?x=%20 1|é ")
      #expect(first.headers["x-empty"] == "")
      connection.send(
        "PUT / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n".utf8)
      #expect(try LabResponse(from: connection).body.text == "PUT /  abc")
    }
  }

  @Test(arguments: [
    "Content-Length: 1\r\nContent-Length: 2", "Content-Length: 1\r\nContent-Length: 1",
    "Content-Length: 3\r\nTransfer-Encoding: chunked", "Transfer-Encoding: gzip, chunked", "Content-Length: +1",
    "Content-Length: -1", "Host: other",
  ])
  func anAmbiguousRequestIsRefusedAndEndsItsConnection(headers: String) async throws {
    try await withListener { port in
      let smuggled = "GET /smuggled HTTP/1.1\r\nHost: h\r\n\r\n"
      let connection = try open(port, sending: "POST / HTTP/1.1\r\nHost: h\r\n\(headers)\r\n\r\n0\r\n\r\n\(smuggled)")
      #expect(try [400, 501].contains(LabResponse(from: connection).status))
      #expect(!connection.receive().text.contains("smuggled"))
    }
  }

  @Test(arguments: [0xe9, 0x01] as [UInt8])
  func aHeaderThatIsNotTextMattersOnlyIfItIsRead(byte: UInt8) async throws {
    try await withListener { port in
      for (name, status) in [("X-Needed", 400), ("User-Agent", 200)] {
        let connection = try open(port, sending: "GET / HTTP/1.1\r\nHost: h\r\n\(name): caf")
        connection.send([byte] + "\r\n\r\n".utf8)
        #expect(try LabResponse(from: connection).status == status)
      }
    }
  }

  @Test func whatIsTooLargeIsRefusedWithoutBeingKept() async throws {
    try await withListener { port throws in
      func status(_ rest: String) throws -> Int {
        try LabResponse(from: open(port, sending: "POST / HTTP/1.1\r\nHost: h\r\n\(rest)")).status
      }
      let hundred = String(repeating: "x", count: 100)
      #expect(try status("Content-Length: 100\r\n\r\n\(hundred)") == 200)
      #expect(try status("Content-Length: 101\r\n\r\n") == 413)
      #expect(try status("Content-Length: 99999999999999999999999\r\n\r\n") >= 400)
      #expect(try status("Transfer-Encoding: chunked\r\n\r\n64\r\n\(hundred)\r\n1\r\nx\r\n0\r\n\r\n") == 413)
      #expect(try status("X-A: \(String(repeating: hundred, count: 330))\r\n\r\n") == 431)
    }
  }

  @Test func aRequestThatOverfillsTheParserLeavesNothingBehind() async throws {
    try await withListener { port in
      let manyParameters = LabRequest("GET", "/?" + String(repeating: "a&", count: 600))
      let manyCookies = LabRequest("GET", "/", headers: ["Cookie": String(repeating: "a=b; ", count: 900)])
      for request in [manyParameters, manyCookies] { #expect((try? request.send(to: port).status) != 200) }
      let usual = try LabRequest("GET", "/?" + String(repeating: "a&", count: 100)).send(to: port)
      #expect(usual.status == 200)
    }
  }

  @Test func bodiesShareOneBudgetWhichComesBack() async throws {
    var limits = ListenerLimits(bodyBytes: 100)
    limits.allBodyBytes = 150
    try await withListener(limits: limits) { port in
      let request = LabRequest("POST", "/", body: Array(repeating: 0x78, count: 100))
      // Each holder that is taken in keeps 99 bytes of it.
      var holders: [Connection] = []
      try LabServer.poll("the budget to run out") {
        holders.append(try open(port, sending: request.bytes.dropLast().text))
        return try request.send(to: port).status == 503 ? true : nil
      }
      for holder in holders { shutdown(holder.descriptor, Int32(SHUT_RDWR)) }
      try LabServer.poll("the budget to come back") { try request.send(to: port).status == 200 ? true : nil }
    }
  }

  @Test(arguments: ["GET /", "GET / HTTP/1.1\r\nX-A: ", "POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 90000\r\n\r\n"])
  func aClientThatDripsBytesIsDropped(start: String) async throws {
    var limits = ListenerLimits(bodyBytes: 100_000)
    limits.transferTime = .milliseconds(300)
    try await withListener(limits: limits) { port in
      let connection = try open(port, sending: start)
      try LabServer.poll("the connection to end") { connection.send("x".utf8) ? nil : true }
      #expect(!connection.send("x".utf8))
    }
  }
}
