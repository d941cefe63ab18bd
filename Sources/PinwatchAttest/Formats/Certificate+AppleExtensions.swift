import PinwatchCore
import PinwatchPKI
import PinwatchSupport

/// Where a value is in the certificate of an attested key. Each of Apple's extensions is a sequence of tagged fields.
private struct AppleField {
  static let nonce: AppleField = AppleField(oid: "1.2.840.113635.100.8.2", tag: [0xa1])
  static let appID: AppleField = AppleField(oid: "1.2.840.113635.100.8.5", tag: [0xbf, 0x89, 0x34])
  static let keyPolicy: AppleField = AppleField(oid: "1.2.840.113635.100.8.6", tag: [0xa3])
  static let platform: AppleField = AppleField(oid: "1.2.840.113635.100.8.7", tag: [0xbf, 0x88, 0x02])

  let oid: String
  /// As it is encoded.
  let tag: [UInt8]
}

extension Certificate {
  /// The access policy of a key on a Mac that has System Integrity Protection and Full Security on.
  private static let secureMacPolicy: String =
    "MEAMAjExMDowCQwCb2uhAwEB/zAJDAJvYaEDAQH/MAsMBG9kZWyhAwEB/zAVDARvc2duoAYMBHJzZWMwBaYDAgEB"

  var attestedNonce: [UInt8]? { try? octets(of: .nonce) }
  var hasSecureMacPolicy: Bool { (try? octets(of: .keyPolicy))?.base64 == Self.secureMacPolicy }

  /// Apple does not document this field, so it only ever adds a check.
  var namesMacOS: Bool { (try? octets(of: .platform))?.text == "macosx" }

  /// Undocumented too, and only for messages.
  var attestedAppID: String? { (try? octets(of: .appID))?.text }

  /// Apple's root for receipts vouches for its other services too. Only a signer of receipts has this extension.
  var isReceiptSigner: Bool { extensionValue("1.2.840.113635.100.12.15") != nil }

  /// These two tell the App Store's chain from the others under that root.
  var isAppStoreSigner: Bool { extensionValue("1.2.840.113635.100.6.11.1") != nil }
  var isAppStoreIssuer: Bool { extensionValue("1.2.840.113635.100.6.2.1") != nil }

  /// Throws if the field is missing or damaged.
  private func octets(of field: AppleField) throws(Malformed) -> [UInt8] {
    guard let value = extensionValue(field.oid) else { throw Malformed() }
    var rest = try DER(value).content(tag: DER.Tag.sequence)
    while !rest.isEmpty {
      let tag = Self.tag(atStartOf: rest)
      let content = try DER.content(afterTag: rest.dropFirst(tag.count))
      if tag.elementsEqual(field.tag) { return Array(try DER(content).content(tag: DER.Tag.octetString)) }
      rest = rest[content.endIndex...]
    }
    throw Malformed()
  }

  /// Many of Apple's tags are longer than the one byte that `DER` reads. Such a tag starts with its low five bits set,
  /// and ends with the next byte whose top bit is clear.
  private static func tag(atStartOf bytes: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    guard let first = bytes.first, first & 0x1f == 0x1f else { return bytes.prefix(1) }
    let middle = bytes.dropFirst().prefix { $0 >= 0x80 }
    return bytes.prefix(middle.count + 2)
  }
}
