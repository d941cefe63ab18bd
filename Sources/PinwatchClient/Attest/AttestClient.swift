import Foundation
import PinwatchCore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends requests that prove that they come from the real app, on behalf of one account. It enrols with App Attest
/// when it first needs to, and recovers by itself where it can. Its methods throw `AttestError`.
public actor AttestClient {
  private let enrolment: Enrolment
  private let asserter: Asserter
  private let tokens: TokenKeeper
  private let keyedSender: KeyedSender
  private let courier: Courier
  private let apple: AppAttest
  private let pinning: Pinning?
  private let builtInSealingKey: (id: String, publicKey: String)?
  private let device: any Device

  package init(server url: URL, account: String?, pinning: Pinning?, options: Options, on device: any Device) {
    // Keys are never shared between accounts, nor between a test server and the real one.
    let name = device.cryptography.fingerprint(of: [url.appending(path: "v1").absoluteString, account ?? ""])
    apple = AppAttest(device: device)
    courier = Courier(pinning: pinning, options: options, attestation: apple, device: device)
    let server = AttestServer(url: url, name: name, courier: courier, device: device)
    enrolment = Enrolment(name: name, server: server, apple: apple, device: device)
    asserter = Asserter(
      enrolment: enrolment, server: server, courier: courier, apple: apple, cryptography: device.cryptography,
      queue: device.queues.queue(named: "assertions \(name)"))
    let key = DeviceKey(name: name, allowsSoftwareKey: options.allowsSoftwareKey, on: device)
    tokens = TokenKeeper(key: key, asserter: asserter, server: server, clock: device.clock)
    keyedSender = KeyedSender(
      tokens: tokens, courier: courier, usesAuthorizationHeader: options.usesAuthorizationHeader, clock: device.clock)
    self.pinning = pinning
    builtInSealingKey = options.sealingKey
    self.device = device
  }

  public nonisolated var isSupported: Bool { apple.isSupported }

  /// Enrols now if that has not been done, so that the first request does not have to wait for Apple.
  public func enrol() async throws {
    _ = try await AttestError.sorting { [enrolment] in try await enrolment.keyID() }
  }

  /// Sends a request with its proof, or not at all. A redirect is returned, and not followed.
  /// - Parameter sealed: Whether the body and the reply are encrypted for the server alone, past any gateway.
  public func data(for request: URLRequest, proof: Proof = .token, sealed: Bool = false) async throws -> (
    Data, HTTPURLResponse
  ) {
    // A request that cannot be signed is refused before anything is enrolled for it.
    _ = try RequestParts(request)
    let draft = Draft(request: request, sealingKey: sealed ? try sealingKey() : nil)
    let reply = try await AttestError.sorting { try await self.send(draft, proof: proof) }
    guard reply.refusal != .rejected, reply.refusal != .retryLater else { throw reply.error(about: "the request") }
    return (reply.body, reply.response)
  }

  /// A new DeviceCheck token, with which your server can read and set its two bits for this device.
  public func deviceCheckToken() async throws -> Data {
    guard device.apple.supportsDeviceCheck else { throw AttestError(.unsupported, "this device has no DeviceCheck") }
    do {
      return try await device.apple.deviceCheckToken()
    } catch {
      throw AttestError(fromApple: error, doing: "make a DeviceCheck token")
    }
  }

  /// StoreKit may go to the network for this, and may ask the user to sign in to the App Store.
  public func appTransaction() async throws -> SignedAppTransaction {
    do {
      return try await device.apple.appTransaction()
    } catch {
      throw AttestError(fromApple: error, doing: "get the app's transaction from the App Store")
    }
  }

  /// Drops this account's keys, as when the account is deleted. Signing out needs no such step, and enrolling again
  /// raises the device's fraud metric.
  public func forget() async throws {
    try await AttestError.sorting { [tokens, enrolment] in
      try await tokens.forget()
      try await enrolment.forget()
    }
  }

  /// Returns when no token is being fetched.
  package func finishChores() async { _ = await tokens.running?.result }

  private func send(_ draft: Draft, proof: Proof) async throws -> Reply {
    switch proof.kind {
    case .token: try await keyedSender.sendWithToken(draft)
    case .signature: try await keyedSender.sendSigned(draft)
    case .assertion(let purpose): try await asserter.send(draft, purpose: purpose)
    case .omitted: try await courier.send(draft)
    }
  }

  private func sealingKey() throws(ClientSetupError) -> PinUpdate.SealingKey {
    if let updated = pinning?.updatedSealingKey { return updated }
    guard let (id, text) = builtInSealingKey else {
      throw ClientSetupError("there is no key to seal to; set Options.sealingKey, or send one in a pin update")
    }
    guard let key = P256Point(text: text) else {
      throw ClientSetupError("the sealing key '\(id)' is not a P-256 public key; use the text of its .pub file")
    }
    return PinUpdate.SealingKey(id: id, key: key)
  }
}
