#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What a signed update tells an app: the pins that replace all of its own, and whether to enforce them.
package struct PinUpdate: Equatable, Sendable {
  package enum Mode: String, CaseIterable, Codable, Sendable {
    case enforce, report, off
  }

  package struct Entry: Equatable, Sendable {
    package let pin: Pin
    package let kind: PinKind

    package init(pin: Pin, kind: PinKind) {
      self.pin = pin
      self.kind = kind
    }
  }

  package struct Domain: Equatable, Sendable {
    package let name: HostName
    package let includeSubdomains: Bool
    /// A domain with none is not pinned, even if a domain above it is.
    package let entries: [Entry]

    package init(name: HostName, includeSubdomains: Bool, entries: [Entry]) {
      self.name = name
      self.includeSubdomains = includeSubdomains
      self.entries = entries
    }
  }

  /// A public key of the server, to which an app seals bodies.
  package struct SealingKey: Equatable, Sendable {
    package let id: String
    package let key: P256Point

    package init(id: String, key: P256Point) {
      self.id = id
      self.key = key
    }
  }

  package static let formatVersion: Int = 1
  package static let longestLifeInDays: Int = 180
  /// The highest whole number that every JSON library reads exactly.
  package static let highestSerial: Int64 = (1 << 53) - 1

  /// The app's bundle id.
  package let app: String
  package let serial: Int64
  package let issued: Date
  package let expiry: Date
  package let mode: Mode
  package let domains: [Domain]
  /// Thumbprints. Only those of keys that rank below the signer have any effect.
  package var revokedKeys: [String] = []
  /// An app uses the first.
  package var sealingKeys: [SealingKey] = []

  package init(app: String, serial: Int64, issued: Date, expiry: Date, mode: Mode, domains: [Domain]) {
    self.app = app
    self.serial = serial
    self.issued = issued
    self.expiry = expiry
    self.mode = mode
    self.domains = domains
  }

  package var policy: PinPolicy {
    PinPolicy(
      domains: domains.map { domain in
        let entries = domain.entries.map { PinPolicy.Entry(pin: $0.pin, kind: $0.kind) }
        var converted = PinPolicy.Domain(name: domain.name, entries: entries)
        converted.includeSubdomains = domain.includeSubdomains
        return converted
      })
  }

  package func hasExpired(at time: Date) -> Bool { time >= expiry }

  /// The pins outlast the update and a weaker mode does not, so whoever blocks updates gains nothing.
  package func mode(at time: Date) -> Mode { hasExpired(at: time) ? .enforce : mode }
}
