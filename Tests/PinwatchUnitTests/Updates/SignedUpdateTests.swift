import PinwatchCore
import PinwatchPKI
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

@Suite struct SignedUpdateTests {
  private static let pin = "C5+lpZ7tcVwmwQIMcRtPbsQtWLABXhQzejna0wHFr8M="
  private static let payload = """
    {"version":1,"app":"test.example.shop","serial":7,"iat":1800000000,"exp":1800086400,"mode":"off","later":[],\
    "domains":{"API.example.test.":{"pins":[{"sha256":"\(pin)","kind":"ca"}]}}}
    """

  private let cryptography = OpenSSLCryptography()
  private let key: P256PrivateKey
  private let issued = Date(timeIntervalSince1970: 1_800_000_000)

  init() throws {
    key = try .generate()
  }

  private var header: String {
    #"{"alg":"ES256","typ":"pinwatch-update+jwt","kid":"\#(key.publicKey.thumbprint(using: cryptography))"}"#
  }

  private func sign(header: String? = nil, payload: String = payload) throws -> [UInt8] {
    let message = [header ?? self.header, payload].map { Data($0.utf8).base64URL }.joined(separator: ".")
    return Array("\(message).\(Data(try key.rawSignature(of: Array(message.utf8))).base64URL)".utf8)
  }

  private func read(_ bytes: [UInt8]) throws(UpdateRefusal) -> PinUpdate {
    try SignedUpdate(bytes).verify(withOneOf: [key.publicKey], using: cryptography)
  }

  private func fault(in bytes: [UInt8]) -> String {
    do {
      return "accepted \(try read(bytes).serial)"
    } catch {
      if case .malformed(let text) = error { return text }
      return "\(error)"
    }
  }

  @Test func whatIsSignedReadsBack() throws {
    var update = try read(try sign() + "\r\n".utf8)
    #expect(update.domains.map(\.name.description) == ["api.example.test"])
    update.revokedKeys = ["old"]
    update.sealingKeys = [PinUpdate.SealingKey(id: "2027", key: key.publicKey)]
    let signed = try SignedUpdate(signing: update, as: key.publicKey, using: cryptography, sign: key.rawSignature)
    #expect(try read(Array(signed.text.utf8)) == update)
  }

  @Test(arguments: [
    (#""version":1"#, #""version":2"#, "version 2"),
    (#""serial":7"#, #""serial":-1"#, "serial"),
    (#""serial":7"#, #""serial":9223372036854775807"#, "serial"),
    (#""serial":7"#, #""serial":"7""#, "'serial' in its payload has the wrong type"),
    (#""serial":7,"#, "", "has no 'serial'"),
    ("1800086400", "1815552001", "more than 180 days"),
    ("1800000000", "-9223372036854775808", "'iat'"),
    (#""off""#, #""loose""#, "mode"),
    ("API.example.test.", "*.example.test", "not a host name"),
    ("API.example.test.", "bücher.test", "not a host name"),
    ("API.example.test.", "api.example.test:443", "not a host name"),
    (#""domains":{"#, #""domains":{"api.example.test":{"pins":[]},"#, "twice"),
    (pin, "AAAA", "44 characters"),
  ])
  func aSignedPayloadIsStillChecked(old: String, new: String, expected: String) throws {
    #expect(fault(in: try sign(payload: Self.payload.replacing(old, with: new))).contains(expected))
  }

  @Test(arguments: [
    ("ES256", "none", "algorithm"), ("pinwatch-update+jwt", "dpop+jwt", "type"), ("{", #"{"crit":["x"],"#, "crit"),
    (#""kid":""#, #""kid":"x"#, "unknownKey"),
  ])
  func aHeaderIsChecked(old: String, new: String, expected: String) throws {
    #expect(fault(in: try sign(header: header.replacing(old, with: new))).contains(expected))
  }

  @Test func noChangedOrShortenedUpdateIsTaken() throws {
    let good = try sign()
    for index in good.indices {
      var changed = good
      changed[index] = changed[index] == UInt8(ascii: "A") ? UInt8(ascii: "B") : UInt8(ascii: "A")
      #expect(throws: UpdateRefusal.self) { try read(changed) }
      #expect(throws: UpdateRefusal.self) { try read(Array(good[..<index])) }
    }
    let padding = [UInt8](repeating: UInt8(ascii: " "), count: SignedUpdate.sizeLimit - good.count)
    #expect(fault(in: good + padding) == "accepted 7")
    #expect(fault(in: good + padding + " ".utf8).contains("larger than 256 KiB"))
    #expect(fault(in: good + "\n".utf8 + good).contains("three parts"))
  }

  @Test func anUpdateIsForOneAppOneTimeAndAHigherSerial() throws {
    let update = try read(try sign())
    let app = "test.example.shop"
    try update.checkAcceptable(forApp: app, lowestSerial: 7, at: update.expiry - 1)
    #expect(throws: UpdateRefusal.otherApp(app)) {
      try update.checkAcceptable(forApp: "test.example.bank", lowestSerial: 7, at: issued)
    }
    #expect(throws: UpdateRefusal.expired(update.expiry)) {
      try update.checkAcceptable(forApp: app, lowestSerial: 7, at: update.expiry)
    }
    #expect(throws: UpdateRefusal.rollback(serial: 7, lowestAccepted: 8)) {
      try update.checkAcceptable(forApp: app, lowestSerial: 8, at: issued)
    }
    #expect(throws: UpdateRefusal.malformed("it ends more than 180 days from now")) {
      try update.checkAcceptable(forApp: app, lowestSerial: 7, at: issued - 181 * 86_400)
    }
    #expect([issued, update.expiry].map(update.mode(at:)) == [.off, .enforce])
  }
}
