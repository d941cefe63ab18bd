import PinwatchConfig
import PinwatchCore
import PinwatchFormats
import PinwatchKit
import PinwatchLab
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension FuzzTarget {
  /// The whole file, as an app fetches it.
  static func update() throws -> FuzzTarget {
    let key = try P256PrivateKey.generate()
    let original = sampleUpdate(sealingTo: key.publicKey)
    let signed = try SignedUpdate(
      signing: original, as: key.publicKey, using: OpenSSLCryptography(), sign: key.rawSignature)

    return FuzzTarget(texts: [signed.text, signed.text + "\r\n"]) { bytes in
      _ = try? ConfigReader.configs(in: bytes, at: Location(file: "pins.jws"))
      let file = UpdateFile(bytes: bytes)
      guard let read = try? file.verify(withOneOf: [key.publicKey], using: OpenSSLCryptography()) else { return false }
      try require(read == original, "only what was signed is accepted")
      return true
    }
  }

  /// The JSON inside it, which changes to the base64 would seldom leave whole.
  static func updatePayload() throws -> FuzzTarget {
    let key = try P256PrivateKey.generate().publicKey
    func wrap(_ update: PinUpdate) throws -> SignedUpdate {
      try SignedUpdate(signing: update, as: key, using: OpenSSLCryptography()) { _ in Array(repeating: 1, count: 64) }
    }
    let sample = try CompactJWS(Array(wrap(sampleUpdate(sealingTo: key)).text.utf8))
    // The leak detector cannot follow the tagged pointer inside a `Data` that the closure keeps.
    let header = Array(sample.header)
    let signature = Array(sample.signature)

    return FuzzTarget(seeds: [Array(sample.payload)]) { payload in
      let bytes = Array([header, payload, signature].map { Data($0).base64URL }.joined(separator: ".").utf8)
      let configs = try ConfigReader.configs(in: bytes, at: Location(file: "pins.jws")) ?? []
      _ = configs.map { UpdateRules.check($0, settings: RuleSettings(time: Date(year: 2026, month: 6, day: 25))) }
      guard let read = try? UpdateFile(bytes: bytes).readWithoutVerifying() else { return false }

      // Names are sorted as they were written, so a capital letter changes the order.
      let again = try wrap(read).readWithoutVerifying()
      try require(read.domains.allSatisfy(again.domains.contains), "what is read can be written, and read again")
      try require((again.serial, again.expiry, again.mode) == (read.serial, read.expiry, read.mode), "so can its terms")
      try require(configs.first?.domains.count == read.domains.count, "the checker sees every domain that the app does")
      return true
    }
  }

  static func failureReport() throws -> FuzzTarget {
    let chain = try LabChain()
    let explainer = FailureExplainer(roots: RootDirectory(store: chain.store))
    let report = DocumentValue.object([
      "date-time": .string(Date().isoTime), "hostname": .string(LabChain.host), "port": .number(443),
      "validated-certificate-chain": .strings([chain.leaf.pem, chain.issuer.pem]),
      "known-pins": .strings([#"pin-sha256="\#(sha256([]).base64)""#]), "app-platform": .string("IOS"),
      "app-platform-version": .string("17.4"), "validation-result": .number(1),
    ]).json
    let line = report.filter { $0 != "\n" }

    return FuzzTarget(texts: [report, "[\(line)]", "\(line)\n\(line)\n"]) { bytes in
      let items = (try? FailureReportFile.items(in: bytes, file: "reports")) ?? []
      let reports = items.compactMap { try? $0.report.get() }
      for report in reports where explainer.explain(report).cause == .stalePins {
        try require(
          report.chain.first?.pin == chain.parsed.leaf.pin, "only a key that the CA certified is blamed on the pins")
      }
      return !reports.isEmpty
    }
  }

  private static func sampleUpdate(sealingTo key: P256Point) -> PinUpdate {
    let pin = Pin(subjectPublicKeyInfo: key.subjectPublicKeyInfo, using: OpenSSLCryptography())
    let issued = Date(year: 2026, month: 6, day: 1)
    let domains = [
      PinUpdate.Domain(name: HostName(ascii: "a.test"), includeSubdomains: true, entries: [.init(pin: pin, kind: .ca)]),
      PinUpdate.Domain(name: HostName(ascii: "b.a.test"), includeSubdomains: false, entries: []),
    ]
    var update = PinUpdate(
      app: "app", serial: 7, issued: issued, expiry: issued + 30 * .day, mode: .off, domains: domains)
    update.revokedKeys = ["old"]
    update.sealingKeys = [PinUpdate.SealingKey(id: "a", key: key)]
    return update
  }
}
