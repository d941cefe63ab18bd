import PinwatchCore
import PinwatchLab
import PinwatchPKI
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct JOSETests {
  @Test func base64URLHasOneSpelling() {
    #expect(Data([0xfb, 0xff]).base64URL == "-_8")
    #expect(Data(base64URL: "-_8") == Data([0xfb, 0xff]))
    for other in ["+/8", "-_8=", "-_9", "-_ 8", "A"] { #expect(Data(base64URL: other) == nil, "\(other)") }
  }

  /// The key and the thumbprint of the examples in RFC 9449.
  @Test func aThumbprintIsThatOfRFC7638() throws {
    let x = try #require(Data(base64URL: "l8tFrhx-34tV3hRICRDY9zCkDlpBhF42UQUfWVAWBFs"))
    let y = try #require(Data(base64URL: "9VE4jf_Ok_o64zbTTlcuNJajHmt6v9TDVrU0CdvGRDA"))
    let key = try #require(P256Point(uncompressed: [4] + x + y))
    #expect(key.thumbprint(using: OpenSSLCryptography()) == "0ZcOCORZNYy-DWpqq30jZyJGHTN0d2HglBV3uiguA4I")
    #expect(P256Point(key.jwk) == key)
  }

  @Test func aPublicKeyIsReadHoweverItWasPasted() throws {
    let pair = try LabKey()
    let key = try #require(P256Point(subjectPublicKeyInfo: pair.publicDER))
    let spellings = [
      pair.publicPEM, pair.publicPEM.replacing("\n", with: "\r\n  "), Data(pair.publicDER).base64EncodedString(),
      Data(key.bytes).base64EncodedString(),
    ]
    for text in spellings { #expect(P256Point(text: text) == key) }
    for text in [pair.privatePEM, try LabKey(.ec("P-384")).publicPEM, ""] { #expect(P256Point(text: text) == nil) }
  }

  @Test func aPrivateKeySignsAfterItWasStored() throws {
    let key = try P256PrivateKey.generate()
    let stored = try #require(P256PrivateKey(der: key.pkcs8))
    let jws = try CompactJWS(header: ["alg": "ES256"], payload: ["a": 1], sign: stored.rawSignature)
    let read = try CompactJWS(jws.text.utf8)
    #expect(read.isSigned(by: key.publicKey, using: OpenSSLCryptography()))
    #expect(try !read.isSigned(by: P256PrivateKey.generate().publicKey, using: OpenSSLCryptography()))
  }
}
