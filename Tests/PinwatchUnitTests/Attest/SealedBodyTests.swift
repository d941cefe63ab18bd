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

@Suite struct SealedBodyTests {
  /// Stands for a KMS.
  struct RemoteKey: SealingKey {
    var publicKey: Data
    let answer: @Sendable () throws -> Data

    func sharedSecret(with peer: Data) async throws -> Data { try answer() }
  }

  struct Outage: Error {}

  let path = "/pay?to=a%20b"
  let associatedData = Array("POST /pay?to=a%20b".utf8)
  let key: LocalSealingKey
  let opener: SealedBodyOpener

  init() throws {
    key = try LocalSealingKey(pem: armoured(sec1Key(scalar: Array(1...32)), as: "EC PRIVATE KEY"))
    opener = SealedBodyOpener(keys: ["new": key, "old": try LocalSealingKey(pem: LabKey().privatePEM)])
  }

  func seal(_ plaintext: [UInt8] = [1, 2, 3], info: String = "pinwatch request v1") throws -> LabSeal {
    let recipient = try #require(P256Point(uncompressed: Array(key.publicKey)))
    return try LabSeal(plaintext, to: recipient, info: Array(info.utf8), associatedData: associatedData)
  }

  func post(_ text: String) -> AttestRequest { AttestRequest(method: "POST", path: path, body: Data(text.utf8)) }

  func request(_ seal: LabSeal, kid: String = "new", enc: [UInt8]? = nil, ciphertext: [UInt8]? = nil) -> AttestRequest {
    let (enc, ciphertext) = ((enc ?? seal.encapsulatedKey).base64, (ciphertext ?? seal.ciphertext).base64)
    return post(#"{"kid": "\#(kid)", "enc": "\#(enc)", "ciphertext": "\#(ciphertext)", "later": 1}"#)
  }

  func openReply(_ json: Data, key: [UInt8]) throws -> [UInt8] {
    let reply = try WireJSON.decode(SealedBody.Reply.self, from: json)
    return try LabSeal.openAESGCM(
      Array(reply.ciphertext), key: key, nonce: Array(reply.nonce), associatedData: associatedData)
  }

  @Test(arguments: [0, 1, 16, 100_000])
  func aBodyAndItsReplyGoThereAndBack(size: Int) async throws {
    let plaintext = (0..<size).map { UInt8(truncatingIfNeeded: $0) }
    let seal = try seal(plaintext)
    let opened = try await opener.open(request(seal))
    #expect(Array(opened.body) == plaintext)
    let replyKey = try seal.export(context: Array("pinwatch response v1".utf8), length: 32)
    #expect(try openReply(opened.sealReply(Data(plaintext.reversed())), key: replyKey) == plaintext.reversed())
  }

  /// pyhpke 0.6.5 sealed this body to the suite's key, and exported the key of the reply.
  @Test func aBodyFromAnotherImplementationOpens() async throws {
    let enc = "BHT6K16FD61FSCWwwb5uUn+iifBhrQiNIFdXFDYCxWWZrPpG9bQ0MER0jm41v6wswiz75OU31BLXmj2lA9lMSKg="
    let ciphertext = "aByIjxIYie3o7atg/frB1sl3O+ye"
    let replyKey = try #require([UInt8](hex: "c0a0a0abad6150f2d6e8c82b98e866da8e78dc65f31870868e5a77ce21294c0f"))
    let opened = try await opener.open(post(#"{"kid": "new", "enc": "\#(enc)", "ciphertext": "\#(ciphertext)"}"#))
    #expect(opened.body == Data("pay 5".utf8))
    #expect(try openReply(opened.sealReply(Data([7])), key: replyKey) == [7])
  }

  @Test func repliesToAReplayedRequestShareNoNonce() async throws {
    let request = try request(seal())
    var nonces: Set<Data> = []
    for _ in 1...5 {
      let reply = try await opener.open(request).sealReply(Data([1]))
      nonces.insert(try WireJSON.decode(SealedBody.Reply.self, from: reply).nonce)
    }
    #expect(nonces.map(\.count) == [12, 12, 12, 12, 12])
  }

  @Test func anyChangeIsRefused() async throws {
    let seal = try seal()
    let body = request(seal).body
    var changed = try [
      AttestRequest(method: "PUT", path: path, body: body),
      AttestRequest(method: "POST", path: "/pay?to=a b", body: body), request(seal, kid: "old"),
      request(seal, enc: self.seal().encapsulatedKey), request(seal, ciphertext: seal.ciphertext.dropLast()),
      request(self.seal(info: "pinwatch request v2")),
    ]
    for index in seal.ciphertext.indices {
      var ciphertext = seal.ciphertext
      ciphertext[index] ^= 1
      changed.append(request(seal, ciphertext: ciphertext))
    }
    for request in changed { await expectRefusal(.decryption) { _ = try await opener.open(request) } }
  }

  @Test func aBadBodyNeverReachesTheKey() async throws {
    let opener = SealedBodyOpener(keys: ["new": RemoteKey(publicKey: key.publicKey) { throw Outage() }])
    let seal = try seal()
    var offCurve = seal.encapsulatedKey
    offCurve[64] ^= 1
    let compressed = [2] + Array(seal.encapsulatedKey[1...32])
    let (zeros, tooLarge) = ([UInt8](repeating: 0, count: 64), [UInt8](repeating: 0xff, count: 64))
    for point in [offCurve, compressed, [4] + zeros, [4] + tooLarge, [0], []] {
      await expectRefusal(.publicKey) { _ = try await opener.open(request(seal, enc: point)) }
    }
    let texts = ["", "[]", #"{"kid": "new"}"#, #"{"kid": "new", "enc": "?", "ciphertext": "?"}"#]
    for request in texts.map(post) + [post(String(repeating: "[", count: 100_000)), request(seal, ciphertext: [1])] {
      await expectRefusal(.malformed) { _ = try await opener.open(request) }
    }
    await expectRefusal(.sealingKey, saying: "gone") { _ = try await opener.open(request(seal, kid: "gone")) }
  }

  @Test func theSizeIsBounded() async throws {
    let large = try request(seal([UInt8](repeating: 0, count: 1 << 20)))
    await expectRefusal(.malformed, saying: "sizeLimit") { _ = try await opener.open(large) }
    var generous = opener
    generous.sizeLimit = large.body.count
    #expect(try await generous.open(large).body.count == 1 << 20)
  }

  @Test func troubleWithTheKeyIsNotBlamedOnTheClient() async throws {
    let request = try request(seal())
    let down = SealedBodyOpener(keys: ["new": RemoteKey(publicKey: key.publicKey) { throw Outage() }])
    await #expect(throws: Outage.self) { try await down.open(request) }
    let faulty = [
      RemoteKey(publicKey: key.publicKey) { Data(count: 31) },
      RemoteKey(publicKey: key.publicKey) { throw AttestFailure(.publicKey, "no") },
      RemoteKey(publicKey: Data(try LabKey().publicDER)) { Data(count: 32) },
    ]
    for key in faulty {
      await #expect(throws: AttestSetupError.self) { try await SealedBodyOpener(keys: ["new": key]).open(request) }
    }
  }

  @Test func aLocalKeyIsOnePrivateKeyOnP256() throws {
    let sound = try LabKey()
    let wrong = try [
      "", "key.pem", sound.publicPEM, String(sound.privatePEM.dropLast(40)), sound.privatePEM + LabKey().privatePEM,
      LabKey(.ec("P-384")).privatePEM, LabKey(.ed25519).privatePEM,
    ]
    for text in wrong { #expect(throws: AttestSetupError.self) { try LocalSealingKey(pem: text) } }
    let fromWindows = "\u{feff}" + (sound.publicPEM + sound.privatePEM).replacing("\n", with: "\r\n")
    #expect(Array(try LocalSealingKey(pem: fromWindows).publicKey) == sound.publicDER.suffix(65))
  }

  @Test func printingAnOpenedBodyShowsNoSecret() async throws {
    var printed = ""
    dump(try await opener.open(request(seal())), to: &printed)
    #expect(printed.split(separator: "\n").map(\.trimmed) == ["▿ PinwatchAttest.OpenedBody", "- byteCount: 3"])
  }
}
