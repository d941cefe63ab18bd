#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A P-256 public key, as the 65 bytes of an uncompressed point. Whether it lies on the curve is for the cryptography
/// library to find out.
package struct P256Point: Hashable, Sendable {
  /// The key as a JSON Web Key, with exactly the members that its thumbprint covers.
  package struct JWK: Codable, Sendable {
    package let crv: String
    package let kty: String
    package let x: String
    package let y: String

    package init(crv: String, kty: String, x: String, y: String) {
      self.crv = crv
      self.kty = kty
      self.x = x
      self.y = y
    }
  }

  /// All of a SubjectPublicKeyInfo but the point: the algorithm, the curve and the start of a bit string.
  private static let header: [UInt8] = [
    0x30, 0x59, 0x30, 0x13, 0x06, 0x07, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x02, 0x01, 0x06, 0x08, 0x2a, 0x86, 0x48, 0xce,
    0x3d, 0x03, 0x01, 0x07, 0x03, 0x42, 0x00,
  ]

  package let bytes: [UInt8]

  package init?(uncompressed bytes: [UInt8]) {
    guard bytes.count == 65, bytes.first == 4 else { return nil }
    self.bytes = bytes
  }

  package init?(subjectPublicKeyInfo der: [UInt8]) {
    guard der.starts(with: Self.header) else { return nil }
    self.init(uncompressed: Array(der.dropFirst(Self.header.count)))
  }

  /// Reads the text of a `PUBLIC KEY` file, with or without its first and last lines, or a bare point in base64.
  package init?(text: String) {
    let pieces = text.split(separator: "-").filter { $0 != "BEGIN PUBLIC KEY" && $0 != "END PUBLIC KEY" }
    guard let data = Data(base64Encoded: pieces.joined().filter { !$0.isWhitespace }),
      let point = P256Point(subjectPublicKeyInfo: Array(data)) ?? P256Point(uncompressed: Array(data))
    else { return nil }
    self = point
  }

  package init?(_ jwk: JWK) {
    guard jwk.kty == "EC", jwk.crv == "P-256", let x = Data(base64URL: jwk.x), let y = Data(base64URL: jwk.y),
      x.count == 32
    else { return nil }
    self.init(uncompressed: [4] + x + y)
  }

  package var subjectPublicKeyInfo: [UInt8] { Self.header + bytes }

  package var jwk: JWK {
    JWK(crv: "P-256", kty: "EC", x: Data(bytes[1..<33]).base64URL, y: Data(bytes[33...]).base64URL)
  }

  /// The name of the key in RFC 7638, which fixes the order of the members and allows no spaces.
  package func thumbprint(using cryptography: some Cryptography) -> String {
    let key = jwk
    let text = #"{"crv":"\#(key.crv)","kty":"\#(key.kty)","x":"\#(key.x)","y":"\#(key.y)"}"#
    return Data(cryptography.sha256(Array(text.utf8))).base64URL
  }
}
