import Foundation
import PinwatchClient
import PinwatchCore
import PinwatchLab
import PinwatchPKI
import PinwatchSupport

/// OpenSSL in the place of CryptoKit. As on a device, a key in the Secure Enclave is handed out only as a reference.
package final class SimulatedCryptography: DeviceCryptography {
  package enum Enclave: Sendable {
    case working, failing, absent
  }

  package let enclave: Locked<Enclave> = Locked(.working)
  private let enclaveKeys: Locked<[Data: P256PrivateKey]> = Locked([:])

  package var hasSecureEnclave: Bool { enclave.withLock { $0 != .absent } }

  package func sha256(_ bytes: [UInt8]) -> [UInt8] { OpenSSLCryptography().sha256(bytes) }

  package func isValid(rawSignature: [UInt8], of message: [UInt8], by key: P256Point) -> Bool {
    OpenSSLCryptography().isValid(rawSignature: rawSignature, of: message, by: key)
  }

  package func makeKey(inSecureEnclave: Bool) throws -> StoredKey {
    let key = try P256PrivateKey.generate()
    guard inSecureEnclave else { return StoredKey(isInSecureEnclave: false, representation: Data(key.pkcs8)) }
    let reference = Data(UUID().uuidString.utf8)
    enclaveKeys.withLock { $0[reference] = key }
    return StoredKey(isInSecureEnclave: true, representation: reference)
  }

  package func publicKey(of key: StoredKey) throws -> P256Point { try open(key).publicKey }

  package func rawSignature(of message: [UInt8], by key: StoredKey) throws -> [UInt8] {
    try open(key).rawSignature(of: message)
  }

  package func seal(_ body: Data, to key: P256Point, associatedData: [UInt8]) throws -> SealedMessage {
    let seal = try LabSeal(Array(body), to: key, info: SealedBody.info, associatedData: associatedData)
    return SealedMessage(
      encapsulatedKey: Data(seal.encapsulatedKey), ciphertext: Data(seal.ciphertext),
      replyKey: try seal.export(context: SealedBody.replyContext, length: SealedBody.replyKeyLength))
  }

  package func open(_ reply: SealedBody.Reply, key: [UInt8], associatedData: [UInt8]) throws -> Data {
    Data(
      try LabSeal.openAESGCM(
        Array(reply.ciphertext), key: key, nonce: Array(reply.nonce), associatedData: associatedData))
  }

  func eraseSecureEnclave() { enclaveKeys.withLock { $0 = [:] } }

  private func open(_ key: StoredKey) throws -> P256PrivateKey {
    let isWorking = enclave.withLock { $0 == .working }
    let opened =
      key.isInSecureEnclave
      ? enclaveKeys.withLock { isWorking ? $0[key.representation] : nil }
      : P256PrivateKey(der: Array(key.representation))
    guard let opened else { throw LabError("the key cannot be used") }
    return opened
  }
}
