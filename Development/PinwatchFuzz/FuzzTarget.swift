import PinwatchLab

/// A family of parsers, with sound inputs to start from. libFuzzer and the seeded property tests both drive these.
package struct FuzzTarget {
  /// Throws if a property does not hold. Returns whether the input was accepted; a refusal is no failure.
  package typealias Exercise = ([UInt8]) throws -> Bool

  private static let makers: [String: @Sendable () throws -> FuzzTarget] = [
    "key-file": keyFile,
    "private-key": privateKey,
    "pkcs12": pkcs12,
    "wrapped-keys": wrappedKeys,
    "certificate": certificate,
    "json-config": jsonConfig,
    "xml-plist": xmlPlist,
    "binary-plist": binaryPlist,
    "openstep-plist": openStepPlist,
    "android": android,
    "android-manifest": androidManifest,
    "ipa": ipa,
    "mach-o": machO,
    "secrets": secrets,
    "compiled-xml": compiledXML,
    "resource-table": resourceTable,
    "code": code,
    "swift-policy": swiftPolicy,
    "gradle": gradle,
    "xcode-project": xcodeProject,
    "xcconfig": xcconfig,
    "gitignore": gitignore,
    "sct": sct,
    "log-list": logList,
    "log-reply": logReply,
    "log-proof": logProof,
    "cache": cache,
    "text": text,
    "hosts-file": hostsFile,
    "caa-reply": caaReply,
    "cbor": cbor,
    "receipt": receipt,
    "app-transaction": appTransaction,
    "update": update,
    "update-payload": updatePayload,
    "failure-report": failureReport,
    "dpop": dpop,
    "original-url": originalURL,
    "server-policy": serverPolicy,
  ]

  package static let names: [String] = makers.keys.sorted()

  package static func named(_ name: String) throws -> FuzzTarget {
    guard let make = makers[name] else { throw LabError("there is no target \(name)") }
    return try make()
  }

  package let seeds: [[UInt8]]
  package let exercise: Exercise

  init(seeds: [[UInt8]], exercise: @escaping Exercise) {
    self.seeds = seeds
    self.exercise = exercise
  }

  init(texts: [String], exercise: @escaping Exercise) {
    self.init(seeds: texts.map { Array($0.utf8) }, exercise: exercise)
  }
}

/// Fails the input unless the property holds.
func require(_ holds: Bool, _ property: String) throws {
  if !holds { throw LabError("this does not hold: \(property)") }
}
