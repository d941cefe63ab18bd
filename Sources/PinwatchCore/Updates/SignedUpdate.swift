#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A pin update as it travels: a compact JWS. The app and `pinwatch update verify` both judge it with this type.
package struct SignedUpdate: Sendable {
  private struct Header: Codable {
    let alg: String
    let typ: String
    let kid: String
    /// Extensions that a reader has to understand. None is known.
    var crit: [String]?
  }

  package static let sizeLimit: Int = 256 << 10
  /// The header is read before any signature is checked, so it gets little room.
  private static let headerSizeLimit: Int = 4 << 10
  private static let algorithm: String = "ES256"
  private static let type: String = "pinwatch-update+jwt"

  /// The thumbprint of the key that claims to have signed it.
  package let keyID: String
  private let jws: CompactJWS

  /// Reads the outside alone. White space around it is ignored.
  package init(_ bytes: [UInt8]) throws(UpdateRefusal) {
    guard bytes.count <= Self.sizeLimit else { throw .malformed("it is larger than \(Self.sizeLimit >> 10) KiB") }
    let words = bytes.split(maxSplits: 1) { " \t\r\n".utf8.contains($0) }
    let rest = words.dropFirst().joined()
    guard let word = words.first, rest.allSatisfy(" \t\r\n".utf8.contains), let jws = try? CompactJWS(word) else {
      throw .malformed("it is not three parts in base64url with dots between them; it may have been cut short")
    }
    guard jws.header.count <= Self.headerSizeLimit else { throw .malformed("its header is too long") }
    let header = try UpdatePayload.decode(Header.self, from: jws.header, part: "header")
    guard header.typ == Self.type else { throw .malformed("its type is not '\(Self.type)'") }
    guard header.alg == Self.algorithm else { throw .malformed("its algorithm is not \(Self.algorithm)") }
    guard header.crit == nil else { throw .malformed("its header has 'crit', which names unknown extensions") }
    guard jws.signature.count == 64 else {
      throw .malformed("its signature is not 64 bytes long; it may have been cut short")
    }
    keyID = header.kid
    self.jws = jws
  }

  /// - Parameter sign: Gives the ES256 signature of some bytes: 64 bytes, r and then s.
  package init(
    signing update: PinUpdate, as key: P256Point, using cryptography: some Cryptography,
    sign: ([UInt8]) throws -> [UInt8]
  ) throws {
    keyID = key.thumbprint(using: cryptography)
    let header = Header(alg: Self.algorithm, typ: Self.type, kid: keyID)
    jws = try CompactJWS(header: header, payload: UpdatePayload(update), sign: sign)
  }

  package var text: String { jws.text }

  /// What it says, whoever wrote it. An app never calls this.
  package func readWithoutVerifying() throws(UpdateRefusal) -> PinUpdate { try UpdatePayload.read(jws.payload) }

  /// What it says, if one of the keys signed it.
  package func verify(withOneOf keys: [P256Point], using cryptography: some SignatureVerifying) throws(UpdateRefusal)
    -> PinUpdate
  {
    guard let key = keys.first(where: { $0.thumbprint(using: cryptography) == keyID }) else {
      throw .unknownKey(thumbprint: keyID)
    }
    guard jws.isSigned(by: key, using: cryptography) else { throw .badSignature }
    return try readWithoutVerifying()
  }
}

extension PinUpdate {
  /// A device's clock may be this far behind the signer's.
  private static let clockAllowance: TimeInterval = 86_400

  /// The checks that follow the signature's, for an update that is new to an app.
  package func checkAcceptable(forApp expected: String, lowestSerial: Int64, at time: Date) throws(UpdateRefusal) {
    guard app.utf8.elementsEqual(expected.utf8) else { throw .otherApp(app) }
    guard !hasExpired(at: time) else { throw .expired(expiry) }
    // Otherwise an `iat` in the future would let a kill switch last for years.
    guard expiry.timeIntervalSince(time) <= TimeInterval(Self.longestLifeInDays) * 86_400 + Self.clockAllowance else {
      throw .malformed("it ends more than \(Self.longestLifeInDays) days from now")
    }
    guard serial >= lowestSerial else { throw .rollback(serial: serial, lowestAccepted: lowestSerial) }
  }
}
