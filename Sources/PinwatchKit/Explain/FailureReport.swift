import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What a device says about a connection that failed its pins: the JSON of RFC 7469, with or without TrustKit's fields.
/// Anyone can send one, so reading it is bounded, and nothing in it is ever fetched or opened.
package struct FailureReport: Sendable {
  private static let longestName: Int = 255

  package let host: Host
  package let time: Date
  /// The chain as the device evaluated it, or else as it was served. It may be empty.
  package let chain: [Certificate]
  /// What the server sent, if the report has that too.
  package let served: [Certificate]
  package let knownPins: Set<Pin>
  /// Nil where TrustKit writes 0, since it does not know.
  package let port: UInt16?
  package let app: String?
  package let appVersion: String?
  package let system: MobileSystem
  package let systemVersion: Int?
  package let wasEnforced: Bool?
  /// Whether the device says that it trusted the chain, and that only the pins failed. Nil if it says neither.
  package let deviceTrustedChain: Bool?

  package init(_ document: DocumentValue, at location: Location) throws(PinwatchError) {
    let fields = Fields(document: document, location: location)
    guard let name = fields.text("hostname") else { throw fields.problem("it has no 'hostname'") }
    guard let host = try? Host(name) else { throw fields.problem("its 'hostname' is not a host's name") }
    guard let time = fields.text("date-time").flatMap(Date.init(iso:)) else {
      throw fields.problem("it has no 'date-time' in the form 2027-01-31T12:00:00Z")
    }
    self.host = host
    self.time = time

    let validated = try fields.certificates("validated-certificate-chain")
    served = try fields.certificates("served-certificate-chain")
    chain = validated.isEmpty ? served : validated
    knownPins = Set(try fields.pins("known-pins"))

    port = fields.number("port").flatMap { $0 > 0 ? UInt16(exactly: $0) : nil }
    app = fields.text("app-bundle-id")
    appVersion = fields.text("app-version")
    system = fields.text("app-platform")?.uppercased() == "ANDROID" ? .android : .ios
    let version = fields.text("app-platform") == "IOS" ? fields.text("app-platform-version") : nil
    systemVersion = version.flatMap(OSVersion.init(text:))?.major
    wasEnforced = document["enforce-pinning"]?.bool
    deviceTrustedChain = fields.number("validation-result").flatMap { [1: true, 2: false][$0] }
  }

  private struct Fields {
    let document: DocumentValue
    let location: Location

    func problem(_ cause: String) -> PinwatchError {
      PinwatchError(
        .badInput, "this is not a failure report: \(cause)", at: location,
        hint: "give the JSON body that the app posted, as it was received")
    }

    /// Nil for text that is longer than any name.
    func text(_ key: String) -> String? {
      document[key]?.string.flatMap { $0.utf8.count <= FailureReport.longestName ? $0 : nil }
    }

    /// A collector that stores reports may give 443 back as `443.0` or `"443"`.
    func number(_ key: String) -> Int? {
      switch document[key]?.value {
      case .number(let text), .string(let text): Double(text).flatMap(Int.init(exactly:))
      case .null, .bool, .opaque, .array, .object, nil: nil
      }
    }

    func certificates(_ key: String) throws(PinwatchError) -> [Certificate] {
      let texts = try strings(key, limit: Limits.servedCertificates)
      guard texts.reduce(0, { $0 + $1.utf8.count }) <= Limits.servedChainBytes else {
        throw problem("its '\(key)' is larger than the limit of \(Limits.servedChainBytes.asByteSize)")
      }
      return try texts.enumerated().map { item throws(PinwatchError) in
        let text = Array(item.element.utf8).normalisedText
        let blocks = (try? PEM.blocks(in: text, file: location.file)) ?? []
        guard let block = blocks.first, blocks.count == 1, let certificate = try? Certificate(der: block.der) else {
          throw problem("item \(item.offset + 1) of its '\(key)' is not one certificate in PEM")
        }
        return certificate
      }
    }

    /// To pass over a pin that cannot be read could make stale pins of some that matched.
    func pins(_ key: String) throws(PinwatchError) -> [Pin] {
      try strings(key, limit: Limits.pinsInReport).map { text throws(PinwatchError) in
        let prefix = "pin-sha256="
        let value = text.hasPrefix(prefix) ? text.dropFirst(prefix.count) : text[...]
        guard let pin = Pin(base64: value.filter { $0 != "\"" }) else {
          throw problem("its '\(key)' has an item that is not pin-sha256=\"BASE64\"")
        }
        return pin
      }
    }

    /// Empty for a key that is absent or null.
    private func strings(_ key: String, limit: Int) throws(PinwatchError) -> [String] {
      guard let node = document[key] else { return [] }
      if case .null = node.value { return [] }

      guard let items = node.items, items.allSatisfy({ $0.string != nil }) else {
        throw problem("its '\(key)' is not a list of strings")
      }
      guard items.count <= limit else { throw problem("its '\(key)' has more than the limit of \(limit) items") }
      return items.compactMap(\.string)
    }
  }
}
