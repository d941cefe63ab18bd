import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

@Suite struct FaultTests {
  private static let health = LabRequest("GET", "/healthz")

  @Test(arguments: Store.allCases)
  func instancesThatStartAtOnceShareOneSchemaAndOneKey(store: Store) throws {
    let deployment = try deploy(store)
    let servers = try (0..<6).map { _ in try deployment.launch() }.map { try LabServer($0, in: deployment) }
    #expect(
      try deployment.query("SELECT (SELECT COUNT(*) FROM server_format), (SELECT COUNT(*) FROM token_keys)") == "1|1")
    let install = try LabInstall(on: servers[0])
    #expect(try servers.allSatisfy { try $0.judge(install.question()) == "200 verified" })
  }

  @Test(arguments: Store.allCases)
  func ofAHundredRacingCopiesAcrossTwoInstancesOnePasses(store: Store) throws {
    let deployment = try deploy(store)
    let servers = try [deployment.start(), deployment.start()]
    func race(_ request: LabRequest, to port: KeyPath<LabServer, UInt16>) throws -> [String: Int] {
      try LabRequest.race((0..<100).map { (request, servers[$0 % 2][keyPath: port]) }).verdictCounts
    }
    let install = try LabInstall(deployment.authority)
    #expect(try race(install.enrolment(on: servers[0]), to: \.publicPort) == ["201": 1, "409 stale": 99])
    #expect(try race(install.tokenRequest(on: servers[0]), to: \.publicPort) == ["200": 1, "409 stale": 99])
    try install.renewToken(on: servers[0])
    #expect(try race(install.question(), to: \.internalPort) == ["200 verified": 1, "401 invalid": 99])
  }

  @Test(arguments: Store.allCases)
  func afterAKillNothingSpentWorksAndNothingAcknowledgedIsLost(store: Store) throws {
    let deployment = try deploy(store)
    var server = try deployment.start()
    let install = try LabInstall(deployment.authority)
    func thenKill(_ request: LabRequest, isInternal: Bool = false) throws -> [String] {
      let first = try request.send(to: isInternal ? server.internalPort : server.publicPort)
      server.child.kill()
      try deployment.postgres?.crash()
      try deployment.postgres?.start()
      server = try deployment.start()
      install.token = first.json["token"]?.string ?? install.token
      return [first.verdict, try request.send(to: isInternal ? server.internalPort : server.publicPort).verdict]
    }
    #expect(try thenKill(install.enrolment(on: server)) == ["201", "409 stale"])
    #expect(try thenKill(install.tokenRequest(on: server)) == ["200", "409 stale"])
    #expect(try thenKill(install.question(), isInternal: true) == ["200 verified", "401 invalid"])
    // The counter was kept apart from the challenge, and so was the key that signed the token.
    install.counter -= 1
    #expect(try server.send(install.tokenRequest(on: server)).verdict == "409 stale")
    #expect(try server.judge(install.question()) == "200 verified")
  }

  @Test(arguments: Store.allCases)
  func aKillInTheMiddleOfABurstLetsNoProofPassTwice(store: Store) throws {
    let deployment = try deploy(store)
    let server = try deployment.start()
    let install = try LabInstall(on: server)
    let questions = try (0..<150).map { _ in try install.question() }
    let connections = try questions.map { _ in try Connection(to: "127.0.0.1", port: server.internalPort) }
    for (connection, question) in zip(connections, questions) { connection.send(question.bytes) }
    var passed = [try LabResponse(from: connections[0]).status == 200]
    server.child.kill()
    passed += connections.dropFirst().map { (try? LabResponse(from: $0).status) == 200 }
    try #require(passed[0])
    let next = try deployment.start()
    let again = try LabRequest.race(zip(questions, passed).filter(\.1).map { ($0.0, next.internalPort) })
    #expect(again.verdictCounts == ["401 invalid": again.count])
  }

  @Test(arguments: Store.allCases)
  func whileTheStoreIsDownNothingPassesAndAfterwardsAllWorks(store: Store) throws {
    let deployment = try deploy(store)
    try deployment.workspace.write("policy.json", #"{"version": 1, "unsupported": "allow"}"#)
    try deployment.workspace.write("updates/test.example.shop.jws", "a.b.c")
    let server = try deployment.start("--policy", "policy.json", "--updates", "updates")
    let observer = try deployment.start("--mode", "observe")
    let install = try LabInstall(on: server)
    let waiting = try [install.tokenRequest(on: server), LabInstall(deployment.authority).enrolment(on: server)]
    #expect(try server.judge(install.question()) == "200 verified")

    if let postgres = deployment.postgres {
      try postgres.crash()
    } else {
      try deployment.workspace.run(["mv", deployment.store, "aside"])
    }
    let unsupported = try install.question().with(["X-App-Token": nil, "X-Attest-Unsupported": "1"])
    #expect(
      try [install.question(), unsupported, Self.health].map { try $0.send(to: server.internalPort).status } == [
        503, 503, 503,
      ])
    for request in waiting + [Self.health, LabRequest(post: "/v1/challenges", ["purpose": .string("token")])] {
      let response = try server.send(request)
      #expect(response.verdict == "503 retry-later" && response.headers["retry-after"] != nil)
    }
    #expect(try observer.judge(install.question()) == "200 invalid")
    #expect(try server.send(LabRequest("GET", "/v1/pins/test.example.shop")).status == 200)
    try server.waitFor(event: "store-down")

    if let postgres = deployment.postgres {
      try postgres.start()
    } else {
      try deployment.workspace.run(["mv", "aside", deployment.store])
    }
    #expect(try (waiting + [Self.health]).map { try server.send($0).status } == [200, 201, 200])
    try server.waitFor(event: "store-up")
    #expect(try server.judge(install.question()) == "200 verified")
  }

  @Test func aStoreThatReadsAndTakesNoWritesIsNotHealthy() throws {
    let deployment = try deploy()
    let server = try deployment.start()
    let install = try LabInstall(on: server)
    for table in ["proofs", "allowances"] {
      try deployment.query(
        "CREATE TRIGGER full_\(table) BEFORE INSERT ON \(table) BEGIN SELECT RAISE(FAIL, 'full'); END")
    }
    #expect(try server.judge(install.question()) == "503 retry-later")
    #expect(try server.send(Self.health).status == 503)
    try server.waitFor(event: "store-down")
    #expect(try server.metric("store_up") == 0)
  }

  @Test func aFileThatIsReplacedIsNoLongerWrittenTo() throws {
    let server = try deploy().start()
    let install = try LabInstall(on: server)
    try server.deployment.workspace.run(["sh", "-c", "cp attest.sqlite copy && mv copy attest.sqlite"])
    #expect(try server.judge(install.question()) == "503 retry-later")
  }

  @Test(arguments: Store.allCases)
  func aStoreThatStallsGivesEveryWaitingRequestA503(store: Store) throws {
    let deployment = try deploy(store)
    let server = try deployment.start()
    let install = try LabInstall(on: server)
    let holder = try deployment.workspace.start(
      deployment.postgres.map { postgres in
        ["psql", postgres.url, "-c", "BEGIN; LOCK TABLE proofs", "-c", "\\! touch held", "-c", "SELECT pg_sleep(100)"]
      } ?? [
        "sqlite3", "-cmd", ".timeout 20000", deployment.store, "BEGIN IMMEDIATE", ".shell touch held",
        "\(Self.endlessQuery)",
      ])
    try LabServer.poll("the lock") { deployment.workspace.has("held") ? true : nil }
    let answers = try LabRequest.race((0..<20).map { _ in (try install.question(), server.internalPort) })
    #expect(answers.map(\.status) == Array(repeating: 503, count: 20))
    holder.kill()
  }

  private static let endlessQuery =
    "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n LIMIT 2e9) SELECT MAX(i) FROM n"

  @Test func aRequestThatHasBegunIsAnsweredBeforeACleanStop() throws {
    let server = try deploy().start()
    let install = try LabInstall(on: server)
    let request = try install.tokenRequest(on: server).with(["Expect": "100-continue", "Connection": "keep-alive"])
    let (idle, busy) = try (
      Connection(to: "127.0.0.1", port: server.publicPort), Connection(to: "127.0.0.1", port: server.publicPort)
    )
    busy.send(request.bytes.dropLast(request.body.count))
    #expect(busy.receive().text.hasPrefix("HTTP/1.1 100"))
    #expect(try server.judge(install.question()) == "200 verified")
    server.child.terminate()
    try LabServer.poll("new connections to be refused") { (try? server.send(Self.health)) == nil ? true : nil }
    busy.send(request.body)
    #expect(try LabResponse(from: busy).status == 200)
    let outcome = try server.child.wait()
    #expect(outcome.status == 0 && outcome.errors.isEmpty)
    #expect(server.events.last?["event"]?.string == "stopped")
    #expect(idle.receive().isEmpty)
    #expect(try server.deployment.query("SELECT SUM(count) FROM outcomes") == "1")
  }
}
