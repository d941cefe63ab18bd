import PinwatchCore

/// The keys that both sides derive in RFC 9180's base mode, with P-256, HKDF-SHA256 and AES-256-GCM. OpenSSL 3.0 has
/// no HPKE, and the later versions need the private key, which a KMS does not give out.
package struct HPKEContext: Sendable {
  /// Of the result of ECDH, which is an x coordinate.
  package static let sharedSecretLength: Int = 32

  /// For the first message. A sealed body has no second.
  package let cipher: AESGCM
  private let exporterSecret: [UInt8]

  /// Follows sections 4.1 and 5.1.
  /// - Parameter sharedSecret: The result of ECDH between the two keys.
  package static func derive(sharedSecret: [UInt8], encapsulatedKey: P256Point, recipient: P256Point, info: [UInt8])
    throws(CipherFailure) -> HPKEContext
  {
    let kem = LabelledHKDF.kem
    let kemSecret = try kem.expand(
      "shared_secret", from: kem.extract("eae_prk", from: sharedSecret), info: encapsulatedKey.bytes + recipient.bytes,
      length: LabelledHKDF.hashLength)

    let kdf = LabelledHKDF.hpke
    let baseMode: [UInt8] = [0]
    let schedule = try baseMode + kdf.extract("psk_id_hash", from: []) + kdf.extract("info_hash", from: info)
    let secret = try kdf.extract("secret", from: [], salt: kemSecret)
    return try HPKEContext(
      cipher: AESGCM(
        key: kdf.expand("key", from: secret, info: schedule, length: AESGCM.keyLength),
        nonce: kdf.expand("base_nonce", from: secret, info: schedule, length: AESGCM.nonceLength)),
      exporterSecret: kdf.expand("exp", from: secret, info: schedule, length: LabelledHKDF.hashLength))
  }

  package func export(context: [UInt8], length: Int) throws(CipherFailure) -> [UInt8] {
    try LabelledHKDF.hpke.expand("sec", from: exporterSecret, info: context, length: length)
  }
}
