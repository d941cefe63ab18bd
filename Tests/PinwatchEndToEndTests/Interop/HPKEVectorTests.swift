import PinwatchCore
import PinwatchFormats
import PinwatchLab
import PinwatchPKI
import PinwatchSupport
import Testing

/// RFC 9180's vectors for the one suite that sealed bodies use.
@Suite(.needsCorpus) struct HPKEVectorTests {
  let vector: DocumentValue

  init() throws {
    let suite = ["mode": 0, "kem_id": 16, "kdf_id": 1, "aead_id": 2]
    let vectors = try Corpus.json("hpke/vectors.json").items ?? []
    vector = try #require(vectors.first { vector in suite.allSatisfy { vector[$0.key]?.integer == $0.value } })
  }

  func bytes(_ field: DocumentValue?) throws -> [UInt8] { try #require([UInt8](hex: field.text)) }

  func context(secret: String, peer: String) throws -> HPKEContext {
    let key = try #require(P256PrivateKey(der: sec1Key(scalar: bytes(vector[secret]))))
    return try HPKEContext.derive(
      sharedSecret: key.sharedSecret(with: #require(P256Key(point: bytes(vector[peer])))),
      encapsulatedKey: #require(P256Point(uncompressed: bytes(vector["enc"]))),
      recipient: #require(P256Point(uncompressed: bytes(vector["pkRm"]))), info: bytes(vector["info"]))
  }

  @Test(arguments: [("skRm", "enc"), ("skEm", "pkRm")])
  func eachSideDerivesTheKeysOfTheVector(secret: String, peer: String) throws {
    let context = try context(secret: secret, peer: peer)
    let first = try #require(vector["encryptions"].list.first)
    let (plaintext, ciphertext, data) = try (bytes(first["pt"]), bytes(first["ct"]), bytes(first["aad"]))
    #expect(try context.cipher.open(ciphertext, associatedData: data) == plaintext)
    #expect(try context.cipher.seal(plaintext, associatedData: data) == ciphertext)

    #expect(vector["exports"].list.count == 3)
    for export in vector["exports"].list {
      let value = try context.export(context: bytes(export["exporter_context"]), length: #require(export["L"]?.integer))
      #expect(value.hex == export["exported_value"].text)
    }
  }

  @Test func theCipherGivesEveryCiphertext() throws {
    #expect(vector["encryptions"].list.count == 5)
    for message in vector["encryptions"].list {
      let cipher = try AESGCM(key: bytes(vector["key"]), nonce: bytes(message["nonce"]))
      #expect(try cipher.seal(bytes(message["pt"]), associatedData: bytes(message["aad"])).hex == message["ct"].text)
    }
  }
}
