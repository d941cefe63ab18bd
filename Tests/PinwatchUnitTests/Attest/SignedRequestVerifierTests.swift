import PinwatchAttest
import PinwatchCore
import PinwatchLab
import PinwatchPKI
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct SignedRequestVerifierTests {
  let folder: Workspace
  let verifier: SignedRequestVerifier
  let key: LabKey
  let request = AttestRequest(method: "GET", path: "/a?b=c", body: Data("x".utf8))
  let now = 1_800_000_000

  init() throws {
    folder = try Workspace()
    key = try LabKey()
    verifier = SignedRequestVerifier(store: try SQLiteAttestStore(path: folder.path(of: "attest.db")))
  }

  func signature(time: Int, nonce: String, by key: LabKey) throws -> [UInt8] {
    try key.sign(Array("GET\n/a?b=c\n\(time)\n\(nonce)\n\(sha256([0x78]).base64)".utf8))
  }

  func send(
    _ sent: AttestRequest? = nil, time: Int? = nil, nonce: String = "n", signature given: [UInt8]? = nil,
    by other: LabKey? = nil, after seconds: Int = 0
  ) async throws {
    let time = time ?? now
    let key = other ?? key
    try await verifier.verify(
      sent ?? request, unixTime: time, nonce: nonce,
      signature: Data(given ?? signature(time: time, nonce: nonce, by: key)),
      publicKey: Data(key.publicDER.suffix(65)), at: Date(timeIntervalSince1970: TimeInterval(now + seconds)))
  }

  @Test func rawSignaturesConvertWhateverTheirLeadingBytes() async throws {
    func raw(_ der: [UInt8]) throws -> [UInt8] {
      try DER(der[...]).children().flatMap { ([UInt8](repeating: 0, count: 32) + $0.content).suffix(32) }
    }
    for round in 0..<1_000 {
      let der = try signature(time: round, nonce: "n", by: key)
      #expect(try ECDSASignature.der(fromRaw: raw(der)) == der)
    }
    try await send(signature: raw(signature(time: now, nonce: "n", by: key)))
    await expectRefusal(.signature) { try await send(nonce: "m", signature: [UInt8](repeating: 0, count: 64)) }
  }

  @Test func everyPartIsSignedAndARefusalStoresNothing() async throws {
    let sound = try signature(time: now, nonce: "n", by: key)
    let before = try folder.bytes(of: "attest.db")
    for (method, path, body) in [("PUT", "/a?b=c", "x"), ("GET", "/a?b=d", "x"), ("GET", "/a?b=c", "y")] {
      await expectRefusal(.signature) {
        try await send(AttestRequest(method: method, path: path, body: Data(body.utf8)))
      }
    }
    await expectRefusal(.signature) { try await send(time: now + 1, signature: sound) }
    await expectRefusal(.signature) { try await send(nonce: "m", signature: sound) }
    await expectRefusal(.signature) { try await send(signature: sound, by: LabKey()) }
    await expectRefusal(.signature) { try await send(signature: []) }
    for nonce in ["", "a\nb"] { await expectRefusal(.malformed) { try await send(nonce: nonce) } }
    for time in [now - 301, now + 301, .min, .max] { await expectRefusal(.time) { try await send(time: time) } }
    #expect(try folder.bytes(of: "attest.db") == before)
  }

  @Test func aNonceIsKeptForAsLongAsItsRequestIsInTime() async throws {
    try await send(after: -300)
    try await send(time: now + 300, nonce: "purges", after: 300)
    await expectRefusal(.replay) { try await send(after: 300) }
    await expectRefusal(.replay) { try await send(time: now + 1) }
    try await send(by: LabKey())
  }

  @Test func ofAHundredReplaysAtOnceOneIsAccepted() async throws {
    let accepted = await withTaskGroup(of: Bool.self) { group in
      for _ in 0..<100 { group.addTask { (try? await send()) != nil } }
      return await group.reduce(0) { $0 + ($1 ? 1 : 0) }
    }
    #expect(accepted == 1)
  }
}
