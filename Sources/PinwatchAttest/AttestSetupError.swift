import PinwatchSupport

/// Trouble on the server's side, with its roots, its keys or its store. It says nothing about the client.
public struct AttestSetupError: Error, Sendable, CustomStringConvertible {
  public let description: String

  init(_ description: String) {
    self.description = description.printable
  }

  static func openSSLFailed(at step: String) -> AttestSetupError {
    AttestSetupError("OpenSSL failed at \(step); check that its configuration allows P-256, SHA-256 and AES-GCM")
  }

  init(_ error: PinwatchError) {
    if let hint = error.hint {
      self.init("\(error.description); \(hint)")
    } else {
      self.init(error.description)
    }
  }
}
