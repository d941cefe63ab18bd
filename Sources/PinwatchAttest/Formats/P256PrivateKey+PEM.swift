import PinwatchPKI

extension P256PrivateKey {
  /// Nil unless the text holds exactly one private key, on P-256 and not encrypted.
  convenience init?(pem: String) {
    // The reader's own errors can quote the text, which is secret.
    let blocks = (try? PEM.blocks(in: Array(pem.utf8), file: "")) ?? []
    let keys = blocks.filter { $0.label.hasSuffix("PRIVATE KEY") }
    guard keys.count == 1 else { return nil }
    self.init(der: keys[0].der)
  }
}
