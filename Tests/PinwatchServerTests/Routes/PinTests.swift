import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

@Suite struct PinTests {
  @Test func anUpdateIsServedFromItsFolderAsItChanges() throws {
    let deployment = try deploy()
    try deployment.workspace.write("updates/test.example.shop.jws", "a.b.c\n")
    try deployment.workspace.write("secret.jws", "secret")
    let server = try deployment.start("--updates", "updates")
    let request = LabRequest("GET", "/v1/pins/test.example.shop")
    let first = try server.send(request)
    #expect(first.body.text == "a.b.c\n")
    let conditional = request.with(["If-None-Match": "W/\(try #require(first.headers["etag"]))"])
    #expect(try server.send(conditional).status == 304)
    try deployment.workspace.write("updates/test.example.shop.jws", "d.e.f")
    #expect(try server.send(conditional).body.text == "d.e.f")
    for name in ["other.app", "../secret", "..%2Fsecret", "", "test.example.shop/"] {
      #expect(try server.send(LabRequest("GET", "/v1/pins/\(name)")).status == 404)
    }
  }

  @Test(arguments: Store.allCases)
  func reportsAreGroupedByCauseAndKeptWithinTheCap(store: Store) throws {
    let deployment = try deploy(store)
    let reports = try ReportFixture(in: deployment)
    let server = try deployment.start("--roots", "roots.pem", "--report-limit", "5")
    #expect(try server.metric(#"pin_failures_total{cause="stale-pins"}"#) == 0)
    for chain in Array(repeating: reports.interception, count: 4) + Array(repeating: reports.stalePins, count: 3) {
      #expect(try server.send(reports.report(chain)).status == 204)
    }
    #expect(
      try server.send(LabRequest(post: "/v1/reports", ["hostname": .string("a.test")])).verdict == "400 malformed")
    let oversized = LabRequest("POST", "/v1/reports", headers: ["Content-Length": "70000"])
    #expect(try server.send(oversized).verdict == "413 too-large")

    let groups = try #require(try server.ask(LabRequest("GET", "/v1/report-groups")).json["groups"]?.items)
    #expect(
      groups.map { "\($0["cause"]?.string ?? "") \($0["count"]?.integer ?? 0)" } == ["stale-pins 3", "interception 2"])
    #expect(groups[0]["latest"]?.string?.contains(reports.stalePins[0].der.prefix(48).base64) == true)
    #expect(try server.metric(#"pin_failures_total{cause="interception"}"#) == 4)
    #expect(try deployment.query("SELECT SUM(count) FROM report_counts") == "7")

    let staging = try deployment.start("--environment", "development", "--report-limit", "1")
    for _ in 0..<2 { #expect(try staging.send(reports.report(reports.stalePins)).status == 204) }
    #expect(try deployment.query("SELECT COUNT(*) FROM reports") == "6")
  }
}
