import PinwatchCore

/// The result of `pinwatch update keygen`. It holds nothing secret.
package struct GeneratedKey: Sendable {
  package let privatePath: String
  package let publicPath: String
  package let publicKey: P256Point
  package let thumbprint: String

  package init(privatePath: String, publicPath: String, publicKey: P256Point, thumbprint: String) {
    self.privatePath = privatePath
    self.publicPath = publicPath
    self.publicKey = publicKey
    self.thumbprint = thumbprint
  }
}
