/// Why bytes could not be encrypted or decrypted.
package enum CipherFailure: Error {
  /// The tag does not hold: the key, the nonce, the associated data or the ciphertext is not what was sealed.
  case notAuthentic
  /// OpenSSL failed, or was given a size that the algorithm does not have. It says nothing about the sender.
  case unusable
}
