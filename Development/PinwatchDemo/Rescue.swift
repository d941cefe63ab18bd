import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSimulation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The last act: an app that pins with `PinwatchClient` is locked out, and a signed update lets it back in.
struct Rescue {
  private let demo: Demo
  private let phone: SimulatedPhone
  private let pinServer: SimulatedPinServer

  private var stage: Stage { demo.stage }

  init(in demo: Demo) throws {
    self.demo = demo
    phone = try SimulatedPhone()
    pinServer = try SimulatedPinServer(on: phone.internet)
    phone.internet.trust([stage.harbourRoot, stage.meadowRoot, stage.summitRoot])
    phone.internet.serve(Stage.name, tls: stage.server) { _ in try Reply(200) }
  }

  func tell() async throws {
    try demo.step("The next release pins in code, and takes updates from two keys.", keygen("key.pem"))
    try demo.step("The second key is kept offline.", keygen("offline.pem"))
    try writePinSet([stage.harbourRoot, stage.meadowRoot])
    try demo.step("Today's pins, as the first update.", sign(serial: 1, to: "first.jws"))
    try await connect("The app runs on a simulated phone, and makes a real handshake.", expecting: true)

    stage.server.rotate(to: try stage.issueChain(under: stage.summitRoot, through: "Summit TLS CA 2"))
    try await connect("The server moves to a CA that is not pinned.", expecting: false)
    guard let report = pinServer.reports.first else { throw LabError("the app sent no report") }
    try stage.workspace.write("report.json", bytes: Array(report))
    try demo.step("The app has reported it. Whose mistake was it?", ["explain", "report.json"])

    try demo.step("Pins that would lock users out are not signed.", sign(serial: 2, to: "pins.jws"), expecting: 1)
    try writePinSet([stage.summitRoot, stage.meadowRoot])
    try demo.step("The new CA is pinned, and signed.", sign(serial: 2, to: "pins.jws"))
    pinServer.publish(try stage.workspace.bytes(of: "pins.jws"))
    try await connect("The update is published. The same build of the app finds it.", expecting: true)
    try await offerBadUpdates()
    try await connect("The last good update has stayed.", expecting: true)
  }

  private func offerBadUpdates() async throws {
    try demo.step("Someone else makes a key.", keygen("forger.pem"))
    try demo.step(
      "They sign an update that turns pinning off.",
      sign(serial: 3, to: "forged.jws", key: "forger.pem") + ["--mode", "off"])
    let good = try stage.workspace.bytes(of: "pins.jws")
    let offers: [(name: String, bytes: [UInt8], reason: PinUpdateError.Reason)] = [
      ("forged", try stage.workspace.bytes(of: "forged.jws"), .signature),
      ("old", try stage.workspace.bytes(of: "first.jws"), .rollback),
      ("cut short", Array(good.prefix(good.count / 2)), .malformed),
      ("too large", good + Array(repeating: 0x20, count: 256 << 10), .malformed),
    ]
    print("\n# The app is offered four bad updates.")
    let pinning = try launch()
    for offer in offers {
      pinServer.publish(offer.bytes)
      do {
        try await pinning.refresh()
        throw LabError("the app took an update that is \(offer.name)")
      } catch let error as PinUpdateError where error.reason == offer.reason && pinning.status.serial == 2 {
        print("app, \(offer.name): \(error)")
      }
    }
  }

  /// Launches the app, which sends one request.
  private func connect(_ caption: String, expecting connects: Bool) async throws {
    print("\n# \(caption)")
    let pinning = try launch()
    var refusal: PinningFailure?
    do {
      _ = try await pinning.data(for: URLRequest(url: URL(checking: "https://\(stage.host)/")))
    } catch let failure as PinningFailure {
      refusal = failure
    }
    await pinning.finishChores()
    let pins = pinning.status.serial.map { "the pins of update \($0)" } ?? "its built-in pins"
    print("app: \(refusal?.description ?? "connected to \(stage.host), with \(pins)")")
    guard (refusal == nil) == connects else { throw LabError("the app should \(connects ? "" : "not ")have connected") }
  }

  private func launch() throws -> Pinning {
    let keys = try ["key.pem.pub", "offline.pem.pub"].map {
      String(decoding: try stage.workspace.bytes(of: $0), as: UTF8.self)
    }
    let builtIn = PinningPolicy(domains: [
      .pinned(Stage.name, pins: [.ca(stage.harbourRoot.pin), .ca(stage.meadowRoot.pin)])
    ])
    // The demo signs by the real clock, which has moved on since the phone was made.
    phone.clock.advance(by: Date().timeIntervalSince(phone.clock.trueTime))
    return try Pinning(
      policy: builtIn, mode: .enforce,
      updates: PinUpdateSource(url: pinServer.updateURL, publicKeys: keys, minimumSerial: 1),
      reportURL: pinServer.reportURL, onFailure: { _ in }, on: phone.launch())
  }

  private func writePinSet(_ roots: [LabCertificate]) throws {
    let pins = roots.map { #"{"sha256": "\#($0.pin)", "kind": "ca", "label": "\#($0.name)"}"# }
    let pinSet = """
      {"version": 1, "platforms": ["pinwatch"],
       "domains": {"\(Stage.name)": {"hosts": ["\(stage.host)"], "pins": [\(pins.joined(separator: ", "))]}}}
      """
    try stage.workspace.write("next.json", pinSet)
  }

  private func keygen(_ file: String) -> [String] { ["update", "keygen", "--out", file] }

  private func sign(serial: Int, to file: String, key: String = "key.pem") -> [String] {
    [
      "update", "sign", "next.json", "--key", key, "--app", SimulatedPhone.bundleID, "--serial", "\(serial)", "--out",
      file,
    ]
      + stage.resolve
  }
}
