import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

@Suite struct MonitoringTests {
  private static let hostileText =
    "<img src=x onerror=\"document.title='owned'\">\n{\"event\":\"forged\"}\u{1b}[2J\u{202e}\0"

  /// A server that has seen some of everything.
  private func busyServer(_ store: Store = .sqlite) throws -> (server: LabServer, secrets: [String]) {
    let deployment = try deploy(store)
    let reports = try ReportFixture(in: deployment)
    try deployment.workspace.write(
      "policy.json", #"{"version": 1, "mode": "observe", "routes": [{"path": "/\"pay\"", "mode": "enforce"}]}"#)
    let flags = ["--roots", "roots.pem", "--policy", "policy.json", "--log", "all"]
    let (server, other) = try (
      LabServer(deployment.launch(flags), in: deployment), LabServer(deployment.launch(flags), in: deployment)
    )
    let install = try LabInstall(on: server, account: "ann@example.test")
    let question = try install.question("GET", "https://api.example.test/orders?secret=hunter2")
    let bare = question.with(["X-App-Token": nil])
    let questions = try [
      question, question, install.question(), bare.with(["X-App-Version": "399"]),
      bare.with(["X-App-Version": "<b>1</b>"]),
      bare.with(["X-Original-URL": "https://api.example.test/%22pay%22"]),
    ]
    for question in questions { _ = try server.judge(question) }
    _ = try other.judge(install.question())
    other.child.terminate()
    _ = try other.child.wait()
    _ = try server.send(LabRequest("POST", "/v1/keys?hunter2", body: Array(#"{"keyId": hunter2}"#.utf8)))
    _ = try server.ask(LabRequest("POST", "/v1/hunter2"))
    for report in [
      reports.report(reports.stalePins), reports.report(reports.stalePins),
      reports.report(reports.interception, version: Self.hostileText),
    ] {
      #expect(try server.send(report).status == 204)
    }
    return (
      server,
      [install.token, question.headers["DPoP"] ?? "", "hunter2", "ann@", LabDeployment.internalToken, "CERTIFICATE"]
    )
  }

  @Test func everyLineOfTheLogIsJSONWithNoSecretAndNoControlCharacter() throws {
    let (server, secrets) = try busyServer()
    try server.waitFor(event: "pin-failure", count: 3)
    server.child.terminate()
    let log = try server.child.wait().output
    #expect(log.split(separator: "\n").count == server.events.count)
    #expect(secrets.filter { log.contains($0.suffix(20)) } == [])
    #expect(!log.unicodeScalars.contains { $0.isInvisible && $0 != "\n" })
    let events = server.events.compactMap { $0["event"]?.string }
    #expect(
      !events.contains("forged") && Set(events).isSuperset(of: ["request", "refused", "would-refuse", "enrolled"]))
  }

  @Test func promtoolAcceptsTheMetrics() throws {
    let server = try busyServer().server
    let outcome = try server.deployment.workspace.run(
      ["promtool", "check", "metrics"], input: server.ask(LabRequest("GET", "/metrics")).body)
    #expect(outcome.status == 0, "\(outcome.errors)")
    #expect(try server.metric(#"auth_decisions_total{rule="other routes",mode="observe",status="verified"}"#) == 2)
    #expect(try server.metric(#"auth_decisions_total{rule="/\"pay\"",mode="enforce",status="missing"}"#) == 1)
  }

  @Test func theAlertFiresOnASurgeOfPinFailuresAndNotOnTheUsualRate() throws {
    let server = try deploy().start()
    let exported = try server.ask(LabRequest("GET", "/metrics")).body.text
    let rules = try Files.read("\(repository)/docs/server/alerts.yml", limit: .max).text
    for name in rules.matches(of: /pinwatch_server_\w+/).map(\.output) { #expect(exported.contains("# TYPE \(name) ")) }
    let test = """
      rule_files: [\(repository)/docs/server/alerts.yml]
      tests:
        - interval: 1m
          input_series:
            - {series: 'pinwatch_server_pin_failures_total{cause="stale-pins"}', values: '0+0x1500 10+10x30'}
            - {series: 'pinwatch_server_pin_failures_total{cause="interception"}', values: '0+10x1531'}
          alert_rule_test:
            - {eval_time: 1500m, alertname: PinwatchPinFailureSurge, exp_alerts: []}
            - eval_time: 1515m
              alertname: PinwatchPinFailureSurge
              exp_alerts:
                - exp_labels: {cause: stale-pins, severity: page}
                  exp_annotations: {summary: "Apps report a surge of pin failures, with the cause stale-pins"}
      """
    try server.deployment.workspace.write("test.yml", test)
    let outcome = try server.deployment.workspace.run(["promtool", "test", "rules", "test.yml"])
    #expect(outcome.status == 0, "\(outcome.output)\(outcome.errors)")
  }

  @Test(.enabled(if: Files.exists("/usr/bin/chromium"), "Chromium is not installed"), arguments: Store.allCases)
  func aBrowserShowsWhatEnforcingWouldRefuseAndKeepsReportsAsText(store: Store) throws {
    let server = try busyServer(store).server
    // The switches keep the browser from resolving any name, or calling home.
    let browser = [
      "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=browser", "--dump-dom",
    ]
    let page = try server.deployment.workspace.run(browser + ["http://127.0.0.1:\(server.internalPort)/status"]).output
    let rows = page.matches(of: /<tr>(<td.*?)<\/tr>/).map { row in
      row.1.matches(of: /<td[^>]*>([^<]*)<\/td>/).map { String($0.1) }
    }
    let app = LabDevice.appID
    #expect(
      Array(rows.prefix(4)) == [
        [#"/"pay""#, "enforce", app, "412", "1", "1", "100.0%", "missing 1"],
        ["other routes", "observe", app, "399", "1", "1", "100.0%", "missing 1"],
        ["other routes", "observe", app, "412", "4", "1", "25.0%", "proof-replay 1"],
        ["other routes", "observe", app, "other", "1", "1", "100.0%", "missing 1"],
      ])
    #expect(rows.dropFirst(4).map { "\($0[0]) \($0[4])" } == ["stale-pins 2", "interception 1"])
    #expect(rows.last?[3].hasPrefix("&lt;img src=x onerror=") == true)
    #expect(page.contains("<title>pinwatch-server</title>") && !page.contains("<img") && !page.contains("<script"))
    #expect(page.contains(#"<div class="stale-pins" style="height: "#))
  }
}
