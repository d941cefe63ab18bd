import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct ExplainTests {
  let pki: PKIFixture

  init() throws { pki = try PKIFixture() }

  /// A report on one line, from an app that pins only the spare root.
  private func report(_ chain: [LabCertificate], _ changes: KeyValuePairs<String, DocumentValue?> = [:]) -> String {
    let fields = DocumentValue.object([
      "date-time": .string(Date().isoTime), "hostname": .string(sampleHost), "port": .number(443),
      "noted-hostname": .string(sampleHost), "include-subdomains": .bool(false),
      "validated-certificate-chain": .strings(chain.map(\.pem)), "known-pins": pins(pki.spareRoot),
      "app-bundle-id": .string("com.example.shop"), "app-version": .string("3.2"), "app-platform": .string("IOS"),
      "app-platform-version": .string("17.4"), "trustkit-version": .string("3.0.4"), "enforce-pinning": .bool(true),
      "known-pins-expiration-date": .null, "validation-result": .number(1),
    ])
    let kept = (fields.members ?? []).filter { member in !changes.contains { $0.key == member.key } }
    return DocumentValue(.object(kept)).adding(.object(changes)).json.filter { $0 != "\n" }
  }

  private func pins(_ certificate: LabCertificate) -> DocumentValue { .strings([#"pin-sha256="\#(certificate.pin)""#]) }

  private func explain(_ text: String, _ options: String...) throws -> Run {
    try pki.folder.write("report.json", text)
    return try pki.run(["explain", "report.json", "--format", "json"] + options)
  }

  @Test func aValidChainThatThePinsMissIsOurMistake() throws {
    let run = try explain(report(pki.chain + [pki.root]))
    run.expect(.pass)
    #expect(run.reports("cause") == ["stale-pins"] && run.reports("host") == [sampleHost])
  }

  @Test func aChainToNoPublicRootIsInterception() throws {
    let proxy = try LabCertificate.root("Proxy")
    let leaf = try proxy.server(sampleHost)
    let impostor = try LabCertificate.root("Issuer")
    let chains = [
      [leaf, proxy], [leaf], [leaf, proxy, pki.spareRoot], [try proxy.server("other.test"), proxy],
      [try impostor.server(sampleHost), pki.issuer, pki.root],
    ]
    #expect(
      try explain(chains.map { report($0) }.joined(separator: "\n")).reports("cause")
        == chains.map { _ in "interception" })
  }

  @Test func aChainIsJudgedAtTheDateOfItsReport() throws {
    let old = try pki.issuer.server(sampleHost) { $0.notBefore = Date() - 100 * .day }
    let then = report([old, pki.issuer], ["date-time": .string("\(day(-90))T12:00:00+0100")])
    #expect(try explain("[\(then), \(report([old, pki.issuer]))]").reports("cause") == ["stale-pins", "bad-chain"])
  }

  @Test func aChainForAnotherNameIsBad() throws {
    #expect(try explain(report([pki.issuer.server("portal.test"), pki.issuer])).reports("cause") == ["bad-chain"])
  }

  @Test func whatAReportDoesNotShowIsUnknown() throws {
    let own = try LabCertificate.root("Own Root")
    let reports = [
      report([]), report(pki.chain, ["known-pins": pins(pki.root)]), report(pki.chain, ["known-pins": nil]),
      report([pki.leaf], ["validation-result": .number(2)]),
      report([try own.server(sampleHost), own], ["known-pins": pins(own)]),
    ]
    let run = try explain(reports.joined(separator: "\r\n"))
    run.expect(.pass)
    #expect(run.reports("cause") == reports.map { _ in "unknown" })
  }

  @Test func aPinnedCertificateOffThePathDoesNotCount() throws {
    #expect(try explain(report(pki.chain + [pki.spareRoot])).reports("cause") == ["stale-pins"])
  }

  @Test func aReportFromTrustKitForAndroidIsRead() throws {
    let text = report(
      [],
      [
        "served-certificate-chain": .strings(pki.chain.map(\.pem)), "app-platform": .string("ANDROID"),
        "port": .number(0),
        "app-vendor-id": .string("A-DEVICE"),
      ])
    let run = try explain(text)
    #expect(run.reports("cause") == ["stale-pins"] && !run.output.contains("A-DEVICE"))
  }

  @Test(arguments: [("8443.0", 8443), (#""8443""#, 8443), ("0", nil), ("1e99", nil)])
  func aPortIsReadAsACollectorStoresIt(written: String, port: Int?) throws {
    let run = try explain(report(pki.chain).replacing(#""port": 443"#, with: #""port": \#(written)"#))
    #expect(run.json["reports"].list.map { $0["port"]?.integer } == [port])
  }

  @Test func thePinSetSaysWhetherTheMistakeIsMended() throws {
    try pki.writePinSet(pki.soundPins)
    #expect(try explain(report(pki.chain), "--against", "Pins/pins.json").reports("against") == ["match"])
    try pki.writePinSet([caPin(pki.spareRoot)])
    #expect(try explain(report(pki.chain), "--against", "Pins/pins.json").reports("against") == ["mismatch"])
  }

  @Test func aPinSetsPrivateRootIsNoInterceptor() throws {
    let own = try LabCertificate.root("Own Root")
    try pki.folder.write("Pins/own.pem", own.pem)
    try pki.writePinSet([caPin(own)], top: #""privateRoots": ["own.pem"]"#)
    let run = try explain(report([own.server(sampleHost), own]), "--against", "Pins/pins.json")
    #expect(run.reports("cause") == ["stale-pins"])
  }

  @Test func anIssuerThatAReportNamesIsNotFetched() throws {
    let server = try HTTPServer { _ in .init() }
    let leaf = try pki.issuer.server(sampleHost) {
      $0.extensions["authorityInfoAccess"] = "caIssuers;URI:\(server.url)/issuer"
    }
    try explain(report([leaf])).expect(.pass)
    #expect(server.requests.isEmpty)
  }

  @Test func aBadReportStopsNoOtherAndIsNoPass() throws {
    let bad = [
      "{", "7", report(pki.chain, ["hostname": .string("a\u{1b}[2J")]), report(pki.chain, ["date-time": nil]),
      report(Array(repeating: pki.leaf, count: 33)), report(pki.chain, ["known-pins": .strings(["x"])]),
      report([], ["validated-certificate-chain": .strings([String(pki.leaf.pem.dropFirst(40))])]),
    ]
    let run = try explain((bad + [report(pki.chain)]).joined(separator: "\n"))

    run.expect(.unknown)
    #expect(run.reports("cause") == bad.map { _ in "unknown" } + ["stale-pins"])
    try explain("{}").expectRefusal(.badInput, saying: "report.json", "no 'hostname'")
  }

  @Test func aStrangersTextCannotActOnTheTerminal() throws {
    let proxy = try LabCertificate.root("Proxy\u{1b}[2J")
    let text = report([try proxy.server(sampleHost), proxy], ["app-version": .string("1\nPassed\u{1b}[0m")])
    let run = try pki.run(["explain", "-"], input: Array(text.utf8))

    #expect(run.output.hasPrefix("interception") && !run.output.contains("\u{1b}") && !run.output.contains("\nPassed"))
  }
}

extension Run {
  /// One field of every report.
  fileprivate func reports(_ field: String) -> [String] { json["reports"].list.map { $0[field].text } }
}
