import PinwatchSupport
import Testing

@testable import PinwatchService

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct PolicyTests {
  private static let apps = ["ABCDE12345.shop", "ABCDE12345.till"]
  private static let sample = """
    {
      "version": 1, "mode": "observe", "minimumVersion": {"ABCDE12345.shop": "4.2"},
      "routes": [
        {"path": "/pay", "mode": "enforce", "minimumVersion": 5},
        {"path": "/pay/help", "mode": "observe"},
        {"path": "/news", "mode": "enforce"},
        {"path": "/news", "method": "get", "mode": "enforce", "unsupported": "allow"},
      ]
    }
    """

  private func read(_ text: String = sample) throws -> Policy {
    try PolicyReader(file: "policy.json", appIDs: Self.apps).read(Array(text.utf8), mode: .enforce)
  }

  @Test(arguments: [
    "/pay", "/pay/", "/pay?x=/help", "/pay/7", "/%70ay", "/PAY", "/pay;v=1", "/pay/HELP", "/pay/%68elp", "/pay//help",
    "/%70ay/help%2F7", "/%2Fpay",
  ])
  func noSpellingOfAPathEscapesItsRule(target: String) throws {
    let ruling = try read().rule(on: Visitor(), method: "POST", target: target)
    #expect(ruling.isEnforced && ruling.route == "/pay")
  }

  @Test(arguments: [
    nil, "//pay", "//x/pay", "/a/../pay", "/./pay", "/a/..%2Fpay", "/a\\..\\pay", "/a/..;/pay", "/pay/../a",
    "/pay#/help",
    "/a%2Fb/../pay", "/a/../pay//..", "/a/%2e%2E/pay", "/pay/help%2F..%2F7",
  ])
  func aRequestThatCouldBeForAnyRouteMeetsTheStrictest(target: String?) throws {
    let ruling = try read().rule(on: Visitor(), method: "POST", target: target)
    #expect(ruling.isEnforced && ruling.route == Policy.anyRoute)
  }

  @Test(arguments: [
    ("/", "other routes"), ("/payment", "other routes"), ("/a?/pay", "other routes"), ("/pay/help/x", "/pay/help"),
  ])
  func otherPathsAreOnlyObserved(target: String, route: String) throws {
    let ruling = try read().rule(on: Visitor(), method: "POST", target: target)
    #expect(!ruling.isEnforced && ruling.route == route && ruling.refusal?.reason == "missing")
  }

  @Test(arguments: [("GET", nil), ("HEAD", nil), ("POST", "unsupported")])
  func aDeviceWithoutAppAttestIsDeniedUnlessTheRouteAllowsIt(method: String, reason: String?) throws {
    let visitor = Visitor(appID: Self.apps[0], version: "4.2", proof: .unsupported)
    #expect(try read().rule(on: visitor, method: method, target: "/news").refusal?.reason == reason)
  }

  @Test(
    arguments: [
      (0, "4.2.0", "/", true), (0, "4.10", "/", true), (0, "4.1.99", "/", false), (0, nil, "/", false),
      (0, "5-beta", "/", false), (0, "4.10", "/pay", false), (1, nil, "/", true), (1, "4", "/pay", false),
      (1, "5", "/pay", true),
    ] as [(Int, String?, String, Bool)])
  func versionsAreComparedAsNumbersForEachApp(app: Int, version: String?, target: String, passes: Bool) throws {
    let identity = Visitor.Identity(keyID: Data(), account: "", risk: nil)
    let visitor = Visitor(appID: Self.apps[app], version: version, proof: .verified(identity))
    #expect(try (read().rule(on: visitor, method: "GET", target: target).refusal == nil) == passes)
  }

  @Test(arguments: [
    (#"{}"#, "version 1"), (#"{"version": 1, "mod": "observe"}"#, "'mod' is not known"),
    (#"{"version": 1, "mode": "off"}"#, "'mode'"), (#"{"version": 1, "minimumVersion": 4.1}"#, "CFBundleVersion"),
    (#"{"version": 1, "minimumVersion": {"shop": "1"}}"#, "not an app"),
    (#"{"version": 1, "routes": {}}"#, "not a list"),
    (#"{"version": 1, "routes": [{"path": "/a/*"}]}"#, "no pattern"),
    (#"{"version": 1, "routes": [{"path": "/a/:id"}]}"#, "no pattern"),
    (#"{"version": 1, "routes": [{"path": "/a", "method": "GET, PUT"}]}"#, "one method"),
    (#"{"version": 1, "routes": [{"path": "/a"}, {"path": "/A/"}]}"#, "twice"),
  ])
  func aMistakeRefusesTheWholeFile(text: String, message: String) throws {
    let error = try #require(throws: PinwatchError.self) { try read(text) }
    #expect(error.description.hasPrefix("policy.json:1: ") && error.message.contains(message))
  }
}
