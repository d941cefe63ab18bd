import PinwatchCore
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One App Attest key. It shares no code with the verifier.
package struct LabDevice: Sendable {
  /// What goes into an attestation. Each field can be made wrong.
  package struct Attestation {
    package var format: String = "apple-appattest"
    package var aaguid: String = "appattest\0\0\0\0\0\0\0"
    package var counter: UInt32 = 0
    package var credentialID: [UInt8]
    package var credentialPoint: [UInt8]
    /// Encoded CBOR, or nothing.
    package var extensions: [UInt8] = []
    package var platform: String?
    package var keyPolicy: [UInt8]?
    package var extraCertificates: [LabCertificate] = []
    package var receipt: [UInt8]?
  }

  /// What goes into a receipt. The fields have Apple's numbers.
  package struct Receipt {
    package var fields: [(number: UInt8, value: [UInt8])]
    package var isByReceiptSigner: Bool = true

    func text(of number: UInt8) -> String? { fields.first { $0.number == number }?.value.text }

    /// With nil, the field is left out.
    package mutating func set(_ number: UInt8, to text: String?) {
      fields.removeAll { $0.number == number }
      if let text { fields.append((number: number, value: Array(text.utf8))) }
    }

    /// What is signed: for each field, its number, a version and its value.
    package var content: [UInt8] {
      LabDER.set(
        fields.flatMap { field in
          LabDER.sequence(LabDER.integer(field.number) + LabDER.integer(1) + LabDER.octetString(field.value))
        })
    }
  }

  /// One of Apple's certificate extensions, which each wrap an octet string in a context tag.
  private struct AppleExtension {
    /// The last arc of the object identifier.
    let number: Int
    let tag: [UInt8]
    let value: [UInt8]
  }

  package static let appID: String = "ABCDE12345.test.example.shop"

  package let key: LabKey
  /// The public key, as an uncompressed point.
  package let point: [UInt8]
  private let authority: LabAttestAuthority
  private let appID: String

  package var keyID: [UInt8] { sha256(point) }

  package init(_ authority: LabAttestAuthority, appID: String = LabDevice.appID) throws {
    self.authority = authority
    self.appID = appID
    key = try LabKey()
    point = key.publicDER.suffix(65)
  }

  package func attest(challenge: some Sequence<UInt8>, _ change: (inout Attestation) throws -> Void = { _ in }) throws
    -> [UInt8]
  {
    try attest(clientDataHash: sha256(Array(challenge)), change)
  }

  package func attest(clientDataHash: [UInt8], _ change: (inout Attestation) throws -> Void) throws -> [UInt8] {
    var plan = Attestation(credentialID: keyID, credentialPoint: point)
    try change(&plan)
    var data = authenticatorDataHeader(counter: plan.counter)
    data += plan.aaguid.utf8
    data += Wire.vector(plan.credentialID, lengthWidth: 2)
    data += Self.coseKey(point: plan.credentialPoint)
    data += plan.extensions

    let nonce = sha256(data + clientDataHash)
    var extensions = [AppleExtension(number: 2, tag: [0xa1], value: nonce)]
    if let keyPolicy = plan.keyPolicy {
      extensions.append(AppleExtension(number: 6, tag: [0xa3], value: keyPolicy))
    }
    if let platform = plan.platform {
      extensions.append(AppleExtension(number: 7, tag: [0xbf, 0x88, 0x02], value: Array(platform.utf8)))
    }
    let leaf = try credentialCertificate(with: extensions)
    let chain = ([leaf, authority.issuer] + plan.extraCertificates).map { LabCBOR.bytes($0.der) }
    let statement = LabCBOR.map(["x5c": LabCBOR.array(chain), "receipt": LabCBOR.bytes(try plan.receipt ?? receipt())])
    return LabCBOR.map(["fmt": LabCBOR.text(plan.format), "attStmt": statement, "authData": LabCBOR.bytes(data)])
  }

  package func assert(clientData: some Sequence<UInt8>, counter: UInt32, extensions: [UInt8] = []) throws -> [UInt8] {
    try assert(clientDataHash: sha256(Array(clientData)), counter: counter, extensions: extensions)
  }

  package func assert(clientDataHash: [UInt8], counter: UInt32, extensions: [UInt8] = []) throws -> [UInt8] {
    let data = authenticatorDataHeader(counter: counter) + extensions
    let signature = try key.sign(sha256(data + clientDataHash))
    return LabCBOR.map(["signature": LabCBOR.bytes(signature), "authenticatorData": LabCBOR.bytes(data)])
  }

  package func receipt(_ change: (inout Receipt) throws -> Void = { _ in }) throws -> [UInt8] {
    var plan = Receipt(fields: [
      (number: 2, value: Array(appID.utf8)),
      (number: 3, value: try credentialCertificate(with: []).der),
      (number: 6, value: Array("ATTEST".utf8)),
      (number: 12, value: Array(Date().isoTime.utf8)),
    ])
    try change(&plan)
    return try authority.sign(plan)
  }

  /// The app's hash, the flags and the counter.
  private func authenticatorDataHeader(counter: UInt32) -> [UInt8] {
    sha256(Array(appID.utf8)) + [0x40] + Wire.integer(counter, width: 4)
  }

  /// A CBOR map of five: the key type EC2, the algorithm ES256, the curve P-256, x and y.
  private static func coseKey(point: [UInt8]) -> [UInt8] {
    var key: [UInt8] = [0xa5, 1, 2, 3, 0x26, 0x20, 1]
    key += [0x21] + LabCBOR.bytes(point[1..<33])
    key += [0x22] + LabCBOR.bytes(point[33...])
    return key
  }

  private func credentialCertificate(with extensions: [AppleExtension]) throws -> LabCertificate {
    try authority.issuer.authority(keyID.hex) { profile in
      profile.key = key
      profile.notBefore = Date() - .day
      profile.lifetime = 3 * .day
      profile.extensions = [:]
      for item in extensions {
        let der = LabDER.sequence(LabDER.element(tag: item.tag, LabDER.octetString(item.value)))
        profile.extensions["1.2.840.113635.100.8.\(item.number)"] = "DER:\(der.hex)"
      }
    }
  }
}
