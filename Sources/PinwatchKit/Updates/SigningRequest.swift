import PinwatchCore

/// What `pinwatch update sign` is asked to put into an update, besides the pins.
package struct SigningRequest: Sendable {
  package let keyPath: String
  package let app: String
  package let serial: Int
  package let outputPath: String
  package var days: Int = 30
  package var mode: PinUpdate.Mode = .enforce
  /// Files of public keys.
  package var revokedKeyPaths: [String] = []
  package var sealingKeys: [(id: String, path: String)] = []
  /// Whether to sign although the hosts do not pass.
  package var isForced: Bool = false

  package init(keyPath: String, app: String, serial: Int, outputPath: String) {
    self.keyPath = keyPath
    self.app = app
    self.serial = serial
    self.outputPath = outputPath
  }
}
