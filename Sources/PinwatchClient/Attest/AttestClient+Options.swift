import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension AttestClient {
  public struct Options: Sendable {
    /// Adds the app's own sign-in to every request, those of enrolment included, before it is signed. It is called
    /// again for each retry, and must not itself call this client.
    public var authorize: @Sendable (inout URLRequest) async throws -> Void = { _ in }
    /// The team id, a dot and the bundle id. A server for several apps needs it.
    public var appID: String?
    /// Whether a device with no Secure Enclave may sign with a key that is only in the Keychain.
    public var allowsSoftwareKey: Bool = false
    /// Whether the token travels as `Authorization: DPoP`, and not in `X-App-Token`.
    public var usesAuthorizationHeader: Bool = false
    /// Whether to tell the server of an attached debugger. It is a weak signal, and the client never acts on it.
    public var sendsDebuggerSignal: Bool = false
    /// The server's key for sealed bodies, as the text of its `.pub` file. One in a pin update takes its place.
    public var sealingKey: (id: String, publicKey: String)?

    public init() {}
  }

  /// How a request shows that it comes from the app.
  public struct Proof: Sendable {
    enum Kind {
      case token, signature, omitted
      case assertion(purpose: String)
    }

    let kind: Kind

    /// A short-lived token that is useless without the device's key. It suits most requests.
    public static let token: Proof = Proof(kind: .token)
    /// A signature by the device's key, which also covers the query and the body.
    public static let signature: Proof = Proof(kind: .signature)
    /// No proof at all, for a request that the server lets unsupported devices make.
    public static let omitted: Proof = Proof(kind: .omitted)

    /// An App Attest assertion over the request and a new challenge. It costs a round trip, and such requests go one
    /// at a time, so keep it for those that matter most.
    public static func assertion(purpose: String) -> Proof { Proof(kind: .assertion(purpose: purpose)) }
  }
}
