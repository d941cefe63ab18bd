#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A `PinUpdate` as it is written in JSON. Apps in the field read these names, so they can never change.
struct UpdatePayload: Codable {
  struct Entry: Codable {
    let sha256: String
    let kind: String?
  }

  struct Domain: Codable {
    let includeSubdomains: Bool?
    let pins: [Entry]
  }

  struct SealingKey: Codable {
    let kid: String
    let publicKey: String
  }

  /// Read by itself first, since a later version may change all the rest.
  private struct Version: Decodable {
    let version: Int
  }

  /// The last second of the year 9999.
  private static let latestTime: Int64 = 253_402_300_799

  let version: Int
  let app: String
  let serial: Int64
  let iat: Int64
  let exp: Int64
  let mode: String
  let domains: [String: Domain]
  let revokedKeys: [String]?
  let sealingKeys: [SealingKey]?

  init(_ update: PinUpdate) {
    version = PinUpdate.formatVersion
    app = update.app
    serial = update.serial
    iat = Int64(update.issued.timeIntervalSince1970)
    exp = Int64(update.expiry.timeIntervalSince1970)
    mode = update.mode.rawValue
    let pairs = update.domains.map { domain in
      let pins = domain.entries.map { Entry(sha256: $0.pin.description, kind: $0.kind.rawValue) }
      return (domain.name.description, Domain(includeSubdomains: domain.includeSubdomains, pins: pins))
    }
    domains = Dictionary(pairs) { first, _ in first }
    revokedKeys = update.revokedKeys.isEmpty ? nil : update.revokedKeys
    let keys = update.sealingKeys.map { SealingKey(kid: $0.id, publicKey: Data($0.key.bytes).base64EncodedString()) }
    sealingKeys = keys.isEmpty ? nil : keys
  }

  static func read(_ json: Data) throws(UpdateRefusal) -> PinUpdate {
    let version = try decode(Version.self, from: json, part: "payload").version
    guard version == PinUpdate.formatVersion else {
      throw .malformed("it has version \(version) of the format, and only \(PinUpdate.formatVersion) is known")
    }
    return try decode(UpdatePayload.self, from: json, part: "payload").validate()
  }

  /// - Parameter part: What to call the JSON in a refusal.
  static func decode<Value: Decodable>(_ type: Value.Type, from json: Data, part: String) throws(UpdateRefusal) -> Value
  {
    func name(_ path: [any CodingKey]) -> String {
      path.map { $0.intValue?.description ?? $0.stringValue }.joined(separator: ".")
    }
    do {
      return try WireJSON.decode(type, from: json)
    } catch DecodingError.keyNotFound(let key, let context) {
      throw .malformed("its \(part) has no '\(name(context.codingPath + [key]))'")
    } catch DecodingError.typeMismatch(_, let context), DecodingError.valueNotFound(_, let context) {
      guard !context.codingPath.isEmpty else { throw .malformed("its \(part) is not a JSON object") }
      throw .malformed("'\(name(context.codingPath))' in its \(part) has the wrong type")
    } catch {
      throw .malformed("its \(part) is not valid JSON, or has a number that is not whole or is too large")
    }
  }

  private func validate() throws(UpdateRefusal) -> PinUpdate {
    guard (0...PinUpdate.highestSerial).contains(serial) else {
      throw .malformed("its serial is not between 0 and \(PinUpdate.highestSerial)")
    }
    guard 0 <= iat, iat < exp, exp <= Self.latestTime else {
      throw .malformed("'iat' and 'exp' are not two times in seconds, with 'iat' the earlier")
    }
    guard exp - iat <= PinUpdate.longestLifeInDays * 86_400 else {
      throw .malformed("it lives for more than \(PinUpdate.longestLifeInDays) days")
    }
    guard let mode = PinUpdate.Mode(rawValue: mode) else {
      throw .malformed("its mode is none of 'enforce', 'report' and 'off'")
    }
    var update = PinUpdate(
      app: app, serial: serial, issued: Date(timeIntervalSince1970: TimeInterval(iat)),
      expiry: Date(timeIntervalSince1970: TimeInterval(exp)), mode: mode, domains: try validateDomains())
    update.revokedKeys = revokedKeys ?? []
    for written in sealingKeys ?? [] {
      guard let key = P256Point(text: written.publicKey) else {
        throw .malformed("the sealing key '\(written.kid)' is not a P-256 public key")
      }
      update.sealingKeys.append(PinUpdate.SealingKey(id: written.kid, key: key))
    }
    return update
  }

  /// One bad name or pin spoils the whole update: passing over it could unpin a host, or lock its users out.
  private func validateDomains() throws(UpdateRefusal) -> [PinUpdate.Domain] {
    var names: Set<HostName> = []
    var validated: [PinUpdate.Domain] = []
    for (written, domain) in domains.sorted(by: { $0.key < $1.key }) {
      guard let name = HostName(normalising: written) else {
        throw .malformed("the domain '\(written)' is not a host name in ASCII")
      }
      guard names.insert(name).inserted else { throw .malformed("it names the domain '\(name)' twice") }
      var entries: [PinUpdate.Entry] = []
      for entry in domain.pins {
        guard let pin = Pin(base64: entry.sha256) else {
          throw .malformed("a pin of '\(name)' is not a SHA-256 digest in 44 characters of base64")
        }
        entries.append(PinUpdate.Entry(pin: pin, kind: entry.kind.flatMap(PinKind.init) ?? .any))
      }
      validated.append(
        PinUpdate.Domain(name: name, includeSubdomains: domain.includeSubdomains ?? false, entries: entries))
    }
    return validated
  }
}
