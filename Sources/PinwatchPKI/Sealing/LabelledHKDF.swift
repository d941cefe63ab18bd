import COpenSSL

/// HKDF-SHA256 with the labels of RFC 9180, section 4.
struct LabelledHKDF {
  /// For the KEM alone, which is P-256.
  static let kem: LabelledHKDF = LabelledHKDF(suite: Array("KEM".utf8) + [0x00, 0x10])
  /// For the whole suite: that KEM, HKDF-SHA256 and AES-256-GCM.
  static let hpke: LabelledHKDF = LabelledHKDF(suite: Array("HPKE".utf8) + [0x00, 0x10, 0x00, 0x01, 0x00, 0x02])
  static let hashLength: Int = 32

  /// What HKDF takes in place of an empty salt.
  private static let noSalt: [UInt8] = [UInt8](repeating: 0, count: hashLength)

  let suite: [UInt8]

  func extract(_ label: String, from input: [UInt8], salt: [UInt8] = noSalt) throws(CipherFailure) -> [UInt8] {
    try Self.authenticate(labelled(label, input), key: salt)
  }

  func expand(_ label: String, from key: [UInt8], info: [UInt8], length: Int) throws(CipherFailure) -> [UInt8] {
    guard (0...255 * Self.hashLength).contains(length) else { throw .unusable }
    let fullInfo = [UInt8(length >> 8), UInt8(length & 0xff)] + labelled(label, info)
    var output: [UInt8] = []
    for counter in UInt8(1)...255 where output.count < length {
      let previousBlock = Array(output.suffix(Self.hashLength))
      output += try Self.authenticate(previousBlock + fullInfo + [counter], key: key)
    }
    return Array(output.prefix(length))
  }

  private func labelled(_ label: String, _ bytes: [UInt8]) -> [UInt8] {
    Array("HPKE-v1".utf8) + suite + Array(label.utf8) + bytes
  }

  private static func authenticate(_ message: [UInt8], key: [UInt8]) throws(CipherFailure) -> [UInt8] {
    defer { ERR_clear_error() }
    var code = [UInt8](repeating: 0, count: hashLength)
    guard let keyCount = Int32(exactly: key.count),
      HMAC(EVP_sha256(), key, keyCount, message, message.count, &code, nil) != nil
    else { throw .unusable }
    return code
  }
}
