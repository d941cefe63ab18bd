import PinwatchCore
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The envelope in which the App Store signs things. Reading one verifies nothing.
package struct AppStoreJWS {
  private struct Header: Decodable {
    let alg: String
    let x5c: [String]
  }

  private let jws: CompactJWS
  private let leaf: Certificate
  private let intermediate: Certificate

  package var unverifiedPayload: Data { jws.payload }

  package init(_ text: String) throws(AttestFailure) {
    try require(
      text.utf8.count <= Limits.attestationBytes, .malformed,
      "the transaction is larger than the limit of \(Limits.attestationBytes.asByteSize)")
    guard let jws = try? CompactJWS(text.utf8), let header = try? WireJSON.decode(Header.self, from: jws.header) else {
      throw AttestFailure(.malformed, "the transaction is not a compact JWS with 'alg' and 'x5c' in its header")
    }
    try require(header.alg == "ES256", .malformed, "the transaction's algorithm is \(header.alg.quoted), not ES256")
    try require(
      header.x5c.count == 3, .chain,
      "the transaction has \(header.x5c.count.counted("certificate")), and the App Store sends 3")
    self.jws = jws
    // The third is the sender's idea of the root, which counts for nothing.
    leaf = try Self.certificate(header.x5c[0])
    intermediate = try Self.certificate(header.x5c[1])
  }

  package func verify(root: Certificate, at time: Date) throws(AttestFailure) {
    try Self.checkChain(leaf: leaf, intermediate: intermediate, root: root, at: time)
    guard let key = P256Point(subjectPublicKeyInfo: leaf.key.der), jws.isSigned(by: key, using: OpenSSLCryptography())
    else { throw AttestFailure(.signature, "the transaction's signature does not hold") }
  }

  package static func checkChain(leaf: Certificate, intermediate: Certificate, root: Certificate, at time: Date)
    throws(AttestFailure)
  {
    let paths = try leaf.checkPath(through: [intermediate], to: root, at: time)
    // The intermediate's extension means something only if the intermediate is on the path.
    try require(
      paths.contains { $0.certificates == [leaf, intermediate, root] }, .chain,
      "the path from \(leaf.name.quoted) to the root does not go through \(intermediate.name.quoted)")
    try require(leaf.isAppStoreSigner, .chain, "\(leaf.name.quoted) is not a signer for the App Store")
    try require(
      intermediate.isAppStoreIssuer, .chain, "\(intermediate.name.quoted) is not the CA of the App Store's signers")
  }

  private static func certificate(_ base64: String) throws(AttestFailure) -> Certificate {
    guard let der = [UInt8](base64: base64), let certificate = try? Certificate(der: der) else {
      throw AttestFailure(.malformed, "an entry of the transaction's 'x5c' is not a certificate in base64")
    }
    return certificate
  }
}
