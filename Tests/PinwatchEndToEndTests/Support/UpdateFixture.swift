import PinwatchCore
import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A sound pin-set in `Pins/pins.json`, and a key in `key.pem` to sign it with.
struct UpdateFixture {
  static let app = "com.example.shop"
  let pki: PKIFixture
  var folder: Workspace { pki.folder }

  init() throws {
    pki = try PKIFixture()
    try pki.writePinSet(pki.soundPins)
    try #require(pki.run(["update", "keygen", "--out", "key.pem"]).status == 0)
  }

  /// Two trusted roots that the sample chain does not lead to.
  func writeWrongPins(_ domainKeys: String = "", top: String = "") throws {
    let third = try LabCertificate.root("Third Root")
    try pki.trust(pki.root, pki.spareRoot, third)
    try pki.writePinSet([caPin(pki.spareRoot), caPin(third)], domainKeys, top: top)
  }

  func signing(key: String = "key.pem", serial: Int = 7, to output: String = "pins.jws") -> [String] {
    ["update", "sign", "Pins/pins.json", "--key", key, "--app", Self.app, "--serial", String(serial), "--out", output]
  }

  /// Signs `pins.jws`, with the sample chain as what the host serves.
  @discardableResult
  func sign(_ options: String..., key: String = "key.pem", environment: [String: String] = [:]) throws -> Run {
    try pki.run(signing(key: key) + pki.serving(pki.chain) + options + ["--format", "json"], environment: environment)
  }

  func verify(_ options: String..., file: String = "pins.jws", key: String = "key.pem.pub", app: String = app) throws
    -> Run
  {
    try pki.run(["update", "verify", file, "--public-key", key, "--app", app, "--format", "json"] + options)
  }

  func check(_ words: String...) throws -> Run { try pki.check(words + pki.serving(pki.chain)) }

  /// The header, the payload and the signature of `pins.jws`, as they are written.
  func parts() throws -> [String] { try folder.bytes(of: "pins.jws").text.split(separator: ".").map(String.init) }

  func json(ofPart index: Int) throws -> DocumentValue {
    try JSONReader.read(Array(try #require(Data(base64URL: parts()[index]))), file: "part")
  }
}
