import COpenSSL
import PinwatchCore
import PinwatchPKI

extension LabAttestAuthority {
  func sign(_ receipt: LabDevice.Receipt) throws -> [UInt8] {
    let signer = try receiptIssuer.authority("Lab Receipt Signer") {
      $0.extensions = receipt.isByReceiptSigner ? ["1.2.840.113635.100.12.15": "DER:0500"] : [:]
    }
    let content = receipt.content
    let input = try requireValue(BIO_new(BIO_s_mem()))
    defer { BIO_free(input) }
    try requireSuccess(BIO_write(input, content, Int32(content.count)))
    let message = try requireValue(
      CMS_sign(signer.pointer, signer.key.pointer, nil, input, UInt32(CMS_BINARY | CMS_NOATTR)))
    defer { CMS_ContentInfo_free(message) }
    try requireSuccess(CMS_add1_cert(message, receiptIssuer.pointer))
    return OpenSSL.encodeDER { i2d_CMS_ContentInfo(message, $0) }
  }

  /// The fields of a receipt that this authority signed.
  func open(receipt: [UInt8]) throws -> LabDevice.Receipt {
    guard let message = SignedData(receipt)?.verified(),
      message.signer.isSigned(by: try Certificate(der: receiptIssuer.der))
    else { throw LabError("the receipt is not this authority's") }
    var opened = LabDevice.Receipt(fields: [])
    for attribute in try DER(message.content[...]).children(tag: DER.Tag.set) {
      let parts = try attribute.children(atLeast: 3)
      opened.fields.append((number: parts[0].content.first ?? 0, value: Array(parts[2].content)))
    }
    return opened
  }
}
