import Foundation
import PinwatchClient
import PinwatchCore
import PinwatchLab
import PinwatchPKI
import PinwatchSimulation
import PinwatchSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Suite struct DeviceKeyTests {
  private let phone: SimulatedPhone
  private var request: URLRequest

  init() throws {
    phone = try SimulatedPhone()
    request = URLRequest(url: try URL(checking: "https://me:pw@api.example.test:8443/a%2Fb%20c/?q=%26+#top"))
    request.httpMethod = "PUT"
    request.httpBody = Data([0xff, 0])
  }

  private func launch(allowsSoftwareKey: Bool = false) -> DeviceKey {
    DeviceKey(name: "default", allowsSoftwareKey: allowsSoftwareKey, on: phone.launch())
  }

  private func opensslVerifies(_ signature: [UInt8], of text: String, by key: DeviceKey) async throws -> Bool {
    let workspace = try Workspace()
    let point = try #require(P256Point(uncompressed: Array(try await key.publicKey())))
    try workspace.write("key.pub", armoured(point.subjectPublicKeyInfo, as: "PUBLIC KEY"))
    try workspace.write("signature", bytes: signature)
    let words = ["openssl", "dgst", "-sha256", "-verify", "key.pub", "-signature", "signature"]
    return try workspace.run(words, input: Array(text.utf8)).status == 0
  }

  @Test func opensslVerifiesASignatureOverTheFiveLines() async throws {
    let key = launch()
    let headers = try #require(try await key.signed(request).allHTTPHeaderFields)
    let nonce = try #require(headers["X-Nonce"])
    let signature = Array(try #require(headers["X-Signature"].flatMap { Data(base64Encoded: $0) }))
    let time = Int(phone.clock.now.timeIntervalSince1970)
    let text = "PUT\n/a%2Fb%20c/?q=%26+\n\(time)\n\(nonce)\n\(sha256([0xff, 0]).base64)"
    #expect(try await opensslVerifies(signature, of: text, by: key))
    #expect(try await !opensslVerifies(signature, of: text + "\n", by: key))
    #expect(try await headers["X-Key-Id"] == key.id())
    #expect(Data(base64URL: nonce)?.count == 16)
    #expect(try await key.signed(request).value(forHTTPHeaderField: "X-Nonce") != nonce)
  }

  @Test func aProofHasTheClaimsOfRFC9449() async throws {
    let key = launch()
    // The token of the RFC's example in section 7.1, whose hash it gives.
    let text = try await key.proof(for: request, token: "Kz~8mXK1EalYznwH-LC-1fBAo.4Ljp~zsPE_NeO.gxU", nonce: "n")
    let proof = try CompactJWS(text.utf8)
    let claims = try jsonObject(proof.payload)
    #expect(claims["ath"] as? String == "fUHyO2r2Z3DZ53EsNrWBb0xWXoaNy59IiKCAqksmQEo")
    #expect(claims["htu"] as? String == "https://api.example.test:8443/a%2Fb%20c/")
    #expect(claims["qh"] as? String == Data(sha256(Array("q=%26+".utf8))).base64URL)
    #expect(claims.keys.sorted() == ["ath", "bh", "htm", "htu", "iat", "jti", "nonce", "qh"])
    let jwk = try #require(try jsonObject(proof.header)["jwk"] as? [String: String])
    #expect(jwk.keys.sorted() == ["crv", "kty", "x", "y"])
    let signature = try #require(ECDSASignature.der(fromRaw: Array(proof.signature)))
    #expect(try await opensslVerifies(signature, of: String(text.dropLast(87)), by: key))
  }

  @Test func aStreamedBodyIsNotSignedAsEmpty() async throws {
    var streamed = request
    streamed.httpBodyStream = InputStream(data: Data([1]))
    _ = try await failure(ClientSetupError.self) { try await launch().signed(streamed) }
  }

  @Test func everyCallerAndEveryLaunchGetsTheSameKey() async throws {
    let device = phone.launch()
    let ids = await concurrently(100) { _ in
      try await DeviceKey(name: "default", allowsSoftwareKey: false, on: device).id()
    }
    #expect(try await Set(ids.map { try $0.get() }) == [launch().id()])
  }

  @Test func aSoftwareKeyIsUsedOnlyIfAskedFor() async throws {
    phone.cryptography.enclave.withLock { $0 = .absent }
    #expect(try await failure(AttestError.self) { try await launch().id() }.kind == .unsupported)
    let software = try await launch(allowsSoftwareKey: true).id()
    #expect(try await failure(AttestError.self) { try await launch().id() }.kind == .unsupported)
    phone.cryptography.enclave.withLock { $0 = .working }
    #expect(try await launch().id() != software)
  }

  @Test func aKeySurvivesALockOrAFaultAndIsReplacedAfterARestore() async throws {
    let first = try await launch().id()
    phone.keychain.state.withLock { $0.lock = .beforeFirstUnlock }
    #expect(try await failure(KeychainError.self) { try await launch().id() }.reason == .locked)
    phone.keychain.state.withLock { $0.lock = .locked }
    phone.cryptography.enclave.withLock { $0 = .failing }
    #expect(try await failure(AttestError.self) { try await launch(allowsSoftwareKey: true).id() }.kind == .retryLater)
    phone.cryptography.enclave.withLock { $0 = .working }
    #expect(try await launch().id() == first)
    phone.restore()
    #expect(try await launch().id() != first)
  }
}
