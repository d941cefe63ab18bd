import PinwatchCore
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A DeviceCheck key from your developer account, which signs the JWTs that Apple's services ask for. Copies share one
/// JWT.
public struct AppleCredentials: Sendable, CustomStringConvertible, CustomReflectable {
  private struct Claims: Encodable {
    let iss: String
    let iat: Int64
  }

  private struct Token: Sendable {
    let text: String
    let issueTime: Date
  }

  /// Apple gives no lifetime for these services. For push notifications it wants renewal every 20 to 60 minutes.
  private static let tokenLifetime: TimeInterval = 30 * 60

  public let teamID: String
  public let keyID: String
  private let key: P256PrivateKey
  private let latest: Locked<Token?> = Locked(nil)

  /// - Parameter privateKeyPEM: The content of the `.p8` file that Apple gave you.
  public init(teamID: String, keyID: String, privateKeyPEM: String) throws(AttestSetupError) {
    // The message does not quote the value, which is the private key if two settings were swapped.
    for (name, id) in [("team id", teamID), ("key id", keyID)] where !Self.isIdentifier(id) {
      throw AttestSetupError("the \(name) is not ten letters and digits; copy it from your Apple developer account")
    }
    guard let key = P256PrivateKey(pem: privateKeyPEM) else {
      throw AttestSetupError(
        "the DeviceCheck key is not one unencrypted P-256 private key in PEM; pass the content of Apple's .p8 file")
    }
    self.teamID = teamID
    self.keyID = keyID
    self.key = key
  }

  public var description: String { "the key \(keyID) of the team \(teamID)" }

  /// Keeps the key and the JWT from `dump` and from loggers that reflect.
  public var customMirror: Mirror { Mirror(self, children: ["teamID": teamID, "keyID": keyID]) }

  func token(at time: Date) throws(AttestSetupError) -> String {
    try latest.withLock { latest throws(AttestSetupError) in
      if let latest, (0..<Self.tokenLifetime).contains(time.timeIntervalSince(latest.issueTime)) { return latest.text }
      let text = try signToken(at: time)
      latest = Token(text: text, issueTime: time)
      return text
    }
  }

  /// Has the next request sign a new JWT, in case Apple ends them sooner than is assumed here.
  func discard(_ token: String) {
    latest.withLock { if $0?.text == token { $0 = nil } }
  }

  private func signToken(at time: Date) throws(AttestSetupError) -> String {
    let claims = Claims(iss: teamID, iat: Int64(time.timeIntervalSince1970))
    guard let jws = try? CompactJWS(header: ["alg": "ES256", "kid": keyID], payload: claims, sign: key.rawSignature)
    else { throw AttestSetupError.openSSLFailed(at: "signing a JWT for Apple") }
    return jws.text
  }

  private static func isIdentifier(_ text: String) -> Bool {
    text.utf8.count == 10 && text.utf8.allSatisfy(\.isAlphanumeric)
  }
}
