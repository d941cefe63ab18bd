import COpenSSL
import PinwatchCore
import PinwatchSupport

/// Turns single DER structures into keys.
enum KeyDecoder {
  /// A certificate, a request or a public key: the structures that hold a SubjectPublicKeyInfo to hash as it stands.
  static func plainItem(_ element: DER) -> KeyFile.Item? {
    if let certificate = try? Certificate(der: Array(element.encoded)) { return .certificate(certificate) }
    if let key = try? PublicKey(element) { return isSound(key) ? .publicKey(key) : nil }
    return request(in: element)
  }

  private static func request(in element: DER) -> KeyFile.Item? {
    // The signed part of a request starts with a version, a subject and a key.
    guard let fields = try? element.children(atLeast: 3)[0].children(atLeast: 3), fields[0].tag == DER.Tag.integer,
      let subject = try? DistinguishedName(fields[1]), let key = try? PublicKey(fields[2]),
      isIntact(request: Array(element.encoded))
    else { return nil }
    return .request(key, subject: subject)
  }

  /// A private key, or an RSA public key with no header.
  static func key(in element: DER, at location: Location, unlocker: Unlocker?) throws(PinwatchError)
    -> [KeyFile.Item]?
  {
    let bytes = Array(element.encoded)
    let fieldTags = (try? element.children().map(\.tag)) ?? []
    let isModulusAndExponent = fieldTags == [DER.Tag.integer, DER.Tag.integer]
    if isModulusAndExponent { return rsaPublicKey(in: bytes) }
    // PKCS#8's EncryptedPrivateKeyInfo: a cipher, and the ciphertext.
    let isEncrypted = fieldTags == [DER.Tag.sequence, DER.Tag.octetString]
    return try privateKey(in: bytes, isEncrypted: isEncrypted, at: location, unlocker: unlocker)
  }

  /// - Parameter bytes: DER, or one PEM block.
  static func privateKey(in bytes: [UInt8], isEncrypted: Bool, at location: Location, unlocker: Unlocker?)
    throws(PinwatchError) -> [KeyFile.Item]?
  {
    guard let unlocker else { return nil }
    let attempt: Unlocker.Attempt = { password in decodePrivateKey(bytes, password: password) }
    if isEncrypted { return try unlocker.unlock(at: location, attempt) }
    return try unlocker.run(at: location, attempt)
  }

  static func publicHalf(of key: OpaquePointer) -> PublicKey? {
    let der = OpenSSL.encodeDER { i2d_PUBKEY(key, $0) }
    return try? PublicKey(DER(der[...]))
  }

  private static func rsaPublicKey(in bytes: [UInt8]) -> [KeyFile.Item]? {
    let pointer: OpaquePointer? = OpenSSL.decodeDER(bytes) { d2i_PublicKey(EVP_PKEY_RSA, $0, $1, $2) }
    defer { EVP_PKEY_free(pointer) }
    guard let pointer, let key = publicHalf(of: pointer) else { return nil }
    return [.publicKey(key)]
  }

  private static func decodePrivateKey(_ bytes: [UInt8], password: String) -> [KeyFile.Item]? {
    let key = decodeKeyPair(bytes, password: password)
    defer {
      EVP_PKEY_free(key)
      ERR_clear_error()
    }
    guard let key, halvesMatch(in: key), let publicKey = publicHalf(of: key) else { return nil }
    return [.privateKey(publicKey)]
  }

  /// The caller frees the key.
  static func decodeKeyPair(_ bytes: [UInt8], password: String) -> OpaquePointer? {
    var key: OpaquePointer?
    // The decoder keeps the address of `key`, so all of its work has to happen while that address is valid.
    withUnsafeMutablePointer(to: &key) { slot in
      let keyPair = OSSL_KEYMGMT_SELECT_PRIVATE_KEY | OSSL_KEYMGMT_SELECT_PUBLIC_KEY
      guard let decoder = OSSL_DECODER_CTX_new_for_pkey(slot, nil, nil, nil, keyPair, nil, nil) else { return }
      defer { OSSL_DECODER_CTX_free(decoder) }
      OSSL_DECODER_CTX_set_passphrase(decoder, password, password.utf8.count)
      bytes.withUnsafeBufferPointer { buffer in
        var cursor = buffer.baseAddress
        var count = buffer.count
        OSSL_DECODER_from_data(decoder, &cursor, &count)
      }
    }
    return key
  }

  /// A damaged private key can still parse, and would give the pin of a key that nobody holds.
  private static func halvesMatch(in key: OpaquePointer) -> Bool {
    guard let context = EVP_PKEY_CTX_new(key, nil) else { return false }
    defer { EVP_PKEY_CTX_free(context) }
    return EVP_PKEY_pairwise_check(context) != 0
  }

  /// Keys of a type that this OpenSSL does not know are taken as they stand.
  private static func isSound(_ key: PublicKey) -> Bool {
    if case .other = key.algorithm { return true }
    let pointer = OpenSSL.decodeDER(key.der, with: d2i_PUBKEY)
    defer { EVP_PKEY_free(pointer) }
    return pointer != nil
  }

  /// A request signs itself, which shows any damage, unless this OpenSSL does not know its type of key.
  private static func isIntact(request bytes: [UInt8]) -> Bool {
    guard let request = OpenSSL.decodeDER(bytes, with: d2i_X509_REQ) else { return false }
    defer {
      X509_REQ_free(request)
      ERR_clear_error()
    }
    guard let key = X509_REQ_get0_pubkey(request) else {
      let spki = OpenSSL.encodeDER { i2d_X509_PUBKEY(X509_REQ_get_X509_PUBKEY(request), $0) }
      return (try? isSound(PublicKey(DER(spki[...])))) ?? false
    }
    return X509_REQ_verify(request, key) == 1
  }
}
