/// The fields of the signed part of a certificate, still encoded (RFC 5280, section 4.1).
package struct TBSCertificate {
  package static let versionTag: UInt8 = 0xa0
  package static let extensionsTag: UInt8 = 0xa3

  /// Version 1 leaves the version out.
  package let isVersion1: Bool
  package let serialNumber: DER
  package let issuer: DER
  package let validity: DER
  package let subject: DER
  package let subjectPublicKeyInfo: DER
  /// The tagged element whose content is the sequence of extensions.
  package let taggedExtensions: DER?

  package init(_ element: DER) throws(Malformed) {
    var fields = try element.children(atLeast: 6)
    isVersion1 = fields[0].tag != Self.versionTag
    if !isVersion1 { fields.removeFirst() }
    guard fields.count >= 6, fields[0].tag == DER.Tag.integer else { throw Malformed() }
    serialNumber = fields[0]
    // The field between these two repeats the signature's algorithm.
    issuer = fields[2]
    validity = fields[3]
    subject = fields[4]
    subjectPublicKeyInfo = fields[5]
    taggedExtensions = fields.dropFirst(6).first { $0.tag == Self.extensionsTag }
  }
}
