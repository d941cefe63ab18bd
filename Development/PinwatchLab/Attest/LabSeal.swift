import PinwatchCore
import PinwatchPKI

/// One message sealed with HPKE, as CryptoKit's `HPKE.Sender` seals it on a device.
package struct LabSeal: Sendable {
  package let encapsulatedKey: [UInt8]
  /// With the tag at its end.
  package let ciphertext: [UInt8]
  private let keys: HPKEContext

  package init(_ plaintext: [UInt8], to recipient: P256Point, info: [UInt8], associatedData: [UInt8]) throws {
    guard let peer = P256Key(point: recipient.bytes) else { throw LabError("the recipient's key is not on P-256") }
    let ephemeral = try P256PrivateKey.generate()
    keys = try HPKEContext.derive(
      sharedSecret: ephemeral.sharedSecret(with: peer), encapsulatedKey: ephemeral.publicKey, recipient: recipient,
      info: info)
    encapsulatedKey = ephemeral.publicKey.bytes
    ciphertext = try keys.cipher.seal(plaintext, associatedData: associatedData)
  }

  package func export(context: [UInt8], length: Int) throws -> [UInt8] {
    try keys.export(context: context, length: length)
  }

  package static func openAESGCM(_ ciphertextAndTag: [UInt8], key: [UInt8], nonce: [UInt8], associatedData: [UInt8])
    throws -> [UInt8]
  {
    try AESGCM(key: key, nonce: nonce).open(ciphertextAndTag, associatedData: associatedData)
  }
}
