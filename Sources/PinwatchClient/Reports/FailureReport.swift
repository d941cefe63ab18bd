import Foundation
import PinwatchCore

/// A pinning failure in the JSON that TrustKit sends, which builds on RFC 7469. TrustKit's `app-vendor-id` is left out,
/// since it identifies the device.
struct FailureReport: Encodable, Sendable {
  private enum CodingKeys: String, CodingKey {
    case time = "date-time"
    case hostname, port
    case notedHostname = "noted-hostname"
    case includeSubdomains = "include-subdomains"
    case chain = "validated-certificate-chain"
    case knownPins = "known-pins"
    case pinsExpiry = "known-pins-expiration-date"
    case isEnforced = "enforce-pinning"
    case validationResult = "validation-result"
    case bundleID = "app-bundle-id"
    case appVersion = "app-version"
    case platform = "app-platform"
    case platformVersion = "app-platform-version"
    case library = "trustkit-version"
  }

  private struct Null: Encodable {
    func encode(to encoder: any Encoder) throws {
      var container = encoder.singleValueContainer()
      try container.encodeNil()
    }
  }

  private let time: String
  private let hostname: String
  private let port: Int
  private let notedHostname: String
  private let includeSubdomains: Bool
  private let chain: [String]
  private let knownPins: [String]
  /// These pins never expire, and TrustKit's collectors expect the field all the same.
  private let pinsExpiry: Null = Null()
  private let isEnforced: Bool
  private let validationResult: Int
  private let bundleID: String
  private let appVersion: String
  private let platform: String
  private let platformVersion: String
  private let library: String = "pinwatch"

  init(
    _ failure: PinningFailure, chain: EvaluatedChain, domain: PinPolicy.Domain, isEnforced: Bool, app: AppInfo,
    at time: Date
  ) {
    self.time = time.ISO8601Format()
    hostname = failure.host
    port = failure.port
    notedHostname = domain.name?.description ?? failure.host
    includeSubdomains = domain.includeSubdomains
    self.chain = chain.certificates.map { der in
      let lines = der.base64EncodedString(options: [.lineLength64Characters, .endLineWithLineFeed])
      return "-----BEGIN CERTIFICATE-----\n\(lines)\n-----END CERTIFICATE-----"
    }
    knownPins = domain.entries.compactMap(\.pin).map { "pin-sha256=\"\($0)\"" }
    self.isEnforced = isEnforced
    validationResult = failure.reason.validationResult
    bundleID = app.bundleID
    appVersion = app.version
    platform = app.platform
    platformVersion = app.platformVersion
  }

  /// What makes two reports the same failure.
  var identity: [String] { [hostname, "\(port)", "\(validationResult)", "\(isEnforced)"] + chain + knownPins }
}
