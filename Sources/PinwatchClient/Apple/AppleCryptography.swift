#if canImport(Security)
  import CryptoKit
  import Foundation
  import PinwatchCore

  /// Every message goes to CryptoKit as bytes, which it hashes. A `Digest` would be signed as it is.
  struct AppleCryptography: DeviceCryptography {
    private typealias EnclaveKey = SecureEnclave.P256.Signing.PrivateKey
    private typealias SoftwareKey = P256.Signing.PrivateKey

    var hasSecureEnclave: Bool { SecureEnclave.isAvailable }

    func sha256(_ bytes: [UInt8]) -> [UInt8] { Array(SHA256.hash(data: bytes)) }

    func isValid(rawSignature: [UInt8], of message: [UInt8], by key: P256Point) -> Bool {
      guard let key = try? P256.Signing.PublicKey(x963Representation: key.bytes),
        let signature = try? P256.Signing.ECDSASignature(rawRepresentation: rawSignature)
      else { return false }
      return key.isValidSignature(signature, for: message)
    }

    func makeKey(inSecureEnclave: Bool) throws -> StoredKey {
      let representation = inSecureEnclave ? try EnclaveKey().dataRepresentation : SoftwareKey().rawRepresentation
      return StoredKey(isInSecureEnclave: inSecureEnclave, representation: representation)
    }

    func publicKey(of key: StoredKey) throws -> P256Point {
      let publicKey =
        try key.isInSecureEnclave
        ? EnclaveKey(dataRepresentation: key.representation).publicKey
        : SoftwareKey(rawRepresentation: key.representation).publicKey
      guard let point = P256Point(uncompressed: Array(publicKey.x963Representation)) else { throw Malformed() }
      return point
    }

    func rawSignature(of message: [UInt8], by key: StoredKey) throws -> [UInt8] {
      let signature =
        try key.isInSecureEnclave
        ? EnclaveKey(dataRepresentation: key.representation).signature(for: message)
        : SoftwareKey(rawRepresentation: key.representation).signature(for: message)
      return Array(signature.rawRepresentation)
    }

    func seal(_ body: Data, to key: P256Point, associatedData: [UInt8]) throws -> SealedMessage {
      var sender = try HPKE.Sender(
        recipientKey: P256.KeyAgreement.PublicKey(x963Representation: key.bytes), ciphersuite: .P256_SHA256_AES_GCM_256,
        info: Data(SealedBody.info))
      let ciphertext = try sender.seal(body, authenticating: associatedData)
      let replyKey = try sender.exportSecret(
        context: SealedBody.replyContext, outputByteCount: SealedBody.replyKeyLength)
      return SealedMessage(
        encapsulatedKey: sender.encapsulatedKey, ciphertext: ciphertext,
        replyKey: replyKey.withUnsafeBytes { Array($0) })
    }

    func open(_ reply: SealedBody.Reply, key: [UInt8], associatedData: [UInt8]) throws -> Data {
      guard reply.nonce.count == SealedBody.nonceLength else { throw Malformed() }
      let box = try AES.GCM.SealedBox(combined: reply.nonce + reply.ciphertext)
      return try AES.GCM.open(box, using: SymmetricKey(data: key), authenticating: associatedData)
    }
  }
#endif
