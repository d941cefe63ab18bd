import PinwatchCore
import PinwatchFormats
import PinwatchPKI

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A JWT in ES256, taken apart. Reading one verifies nothing.
struct SignedJWT {
  private static let sizeLimit: Int = 8 << 10

  let header: DocumentValue
  let claims: DocumentValue
  private let signedBytes: [UInt8]
  private let signature: [UInt8]

  init?(_ text: String) {
    let bytes = Array(text.utf8)
    guard bytes.count <= Self.sizeLimit, let jws = try? CompactJWS(bytes), let lastDot = bytes.lastIndex(of: 0x2e),
      let header = try? Fields(jws.header).document, let claims = try? Fields(jws.payload).document,
      header["alg"]?.string == "ES256", header["crit"] == nil,
      let signature = ECDSASignature.der(fromRaw: Array(jws.signature))
    else { return nil }
    self.header = header
    self.claims = claims
    self.signature = signature
    signedBytes = Array(bytes[..<lastDot])
  }

  func isSigned(by key: P256Key) -> Bool { key.verifies(signature, of: signedBytes) }
}

extension P256Point {
  /// Nil also for a key that comes with its private half.
  init?(jwk: DocumentValue) {
    guard let crv = jwk["crv"]?.string, let kty = jwk["kty"]?.string, let x = jwk["x"]?.string,
      let y = jwk["y"]?.string, jwk["d"] == nil
    else { return nil }
    self.init(JWK(crv: crv, kty: kty, x: x, y: y))
  }
}
