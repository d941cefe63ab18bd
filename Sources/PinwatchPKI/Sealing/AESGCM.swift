import COpenSSL

/// AES-256-GCM with a 12-byte nonce, and the tag after the ciphertext.
package struct AESGCM: Sendable {
  package static let keyLength: Int = 32
  package static let nonceLength: Int = 12
  package static let tagLength: Int = 16

  private let key: [UInt8]
  private let nonce: [UInt8]

  package init(key: [UInt8], nonce: [UInt8]) throws(CipherFailure) {
    guard key.count == Self.keyLength, nonce.count == Self.nonceLength else { throw .unusable }
    self.key = key
    self.nonce = nonce
  }

  /// A key and a nonce may seal only one message.
  package func seal(_ plaintext: [UInt8], associatedData: [UInt8]) throws(CipherFailure) -> [UInt8] {
    let operation = try Operation(of: self, encrypts: true)
    let ciphertext = try operation.transform(plaintext, associatedData: associatedData)
    var tag = [UInt8](repeating: 0, count: Self.tagLength)
    guard operation.finish(), operation.control(EVP_CTRL_GCM_GET_TAG, tag: &tag) else { throw .unusable }
    return ciphertext + tag
  }

  package func open(_ sealed: [UInt8], associatedData: [UInt8]) throws(CipherFailure) -> [UInt8] {
    guard sealed.count >= Self.tagLength else { throw .notAuthentic }
    let operation = try Operation(of: self, encrypts: false)
    let plaintext = try operation.transform(sealed.dropLast(Self.tagLength), associatedData: associatedData)
    var tag = Array(sealed.suffix(Self.tagLength))
    guard operation.control(EVP_CTRL_GCM_SET_TAG, tag: &tag) else { throw .unusable }
    guard operation.finish() else { throw .notAuthentic }
    return plaintext
  }

  /// Owns OpenSSL's state for one message.
  private final class Operation {
    private let pointer: OpaquePointer

    init(of cipher: AESGCM, encrypts: Bool) throws(CipherFailure) {
      guard let pointer = EVP_CIPHER_CTX_new() else { throw .unusable }
      self.pointer = pointer
      guard EVP_CipherInit_ex(pointer, EVP_aes_256_gcm(), nil, cipher.key, cipher.nonce, encrypts ? 1 : 0) == 1
      else { throw .unusable }
    }

    deinit {
      EVP_CIPHER_CTX_free(pointer)
      ERR_clear_error()
    }

    /// GCM gives a byte for each byte, and holds none back.
    func transform(_ input: [UInt8], associatedData: [UInt8]) throws(CipherFailure) -> [UInt8] {
      guard let inputCount = Int32(exactly: input.count), let dataCount = Int32(exactly: associatedData.count)
      else { throw .unusable }
      var output = [UInt8](repeating: 0, count: input.count)
      var written: Int32 = 0
      guard dataCount == 0 || EVP_CipherUpdate(pointer, nil, &written, associatedData, dataCount) == 1,
        inputCount == 0 || EVP_CipherUpdate(pointer, &output, &written, input, inputCount) == 1
      else { throw .unusable }
      return output
    }

    func control(_ command: Int32, tag: inout [UInt8]) -> Bool {
      EVP_CIPHER_CTX_ctrl(pointer, command, Int32(AESGCM.tagLength), &tag) == 1
    }

    func finish() -> Bool {
      var unused: UInt8 = 0
      var written: Int32 = 0
      return EVP_CipherFinal_ex(pointer, &unused, &written) == 1
    }
  }
}
