import PinwatchCore
import PinwatchLab
import PinwatchPKI
import PinwatchService
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension FuzzTarget {
  private static let policy: String = """
    {"version": 1, "mode": "observe", "unsupported": "deny", "minimumVersion": "4.1.2", "routes": [
      {"path": "/pay", "mode": "enforce", "minimumVersion": {"\(LabDevice.appID)": 412}},
      {"path": "/orders/new", "method": "POST", "mode": "enforce", "unsupported": "allow"}]}
    """

  /// A token and a DPoP proof. A stranger signs proofs with a key of their own, so an input is also signed as a header
  /// and as claims.
  static func dpop() throws -> FuzzTarget {
    let time = Date()
    let install = try LabInstall(LabAttestAuthority())
    let issuer = try P256PrivateKey.generate()
    guard let issuerKey = P256Key(point: issuer.publicKey.bytes) else { throw LabError("the key cannot be read") }
    let tokenHeader = Array(#"{"alg":"ES256","typ":"JWT","kid":"a"}"#.utf8)
    let tokenClaims = Array(
      #"{"aud":"\#(LabDevice.appID)","sub":"AAAA","exp":1,"risk":3,"cnf":{"jkt":"\#(install.thumbprint)"}}"#.utf8)
    let token = try signed(tokenHeader, tokenClaims, by: issuer)
    install.token = token
    let proof = try install.proof()
    let sound = try CompactJWS(proof.utf8)
    let (header, claims) = (Array(sound.header), Array(sound.payload))
    func isToken(_ text: String) -> Bool {
      ForwardAuthParsers.findThumbprint(inToken: text, signedBy: issuerKey) != nil
    }
    func isProof(_ text: String) -> Bool {
      (try? ForwardAuthParsers.check(proof: text, token: token, url: LabInstall.apiURL, at: time)) != nil
    }
    return FuzzTarget(seeds: [Array(proof.utf8), Array(token.utf8), header, claims, tokenClaims]) { bytes in
      let text = bytes.text
      let signedPart = bytes.split(separator: UInt8(ascii: ".")).prefix(2).map { $0.text + "." }.joined()
      try require(!isProof(text) || proof.hasPrefix(signedPart), "a proof cannot be altered")
      try require(!isToken(text) || token.hasPrefix(signedPart), "a token cannot be altered")
      let proofs = try [
        text, signed(bytes, claims, by: install.signingKey), signed(header, bytes, by: install.signingKey),
      ]
      try require(!isProof(signed(bytes, claims, by: issuer)), "a proof is by the key that the token names")
      return try proofs.contains(where: isProof)
        || [text, signed(tokenHeader, bytes, by: issuer)].contains(where: isToken)
    }
  }

  /// The URL that the proxy asks about, against a policy's paths and against a proof's address.
  static func originalURL() throws -> FuzzTarget {
    let parsers = try ForwardAuthParsers(policy: Array(policy.utf8), appIDs: [LabDevice.appID])
    let seeds = [
      LabInstall.apiURL, "https://API.example.test:443/a/../%70ay;x//b?c=%2F#d", "http://[::1]:8080/PAY\\%zz/./%c3%a9",
    ]
    let time = Date()
    let install = try LabInstall(LabAttestAuthority())
    let claims = #"{"aud":"a","sub":"AAAA","exp":1,"cnf":{"jkt":"\#(install.thumbprint)"}}"#
    install.token = try signed(Array(#"{"alg":"ES256"}"#.utf8), Array(claims.utf8), by: install.signingKey)
    let proof = try install.proof()
    return FuzzTarget(texts: seeds) { bytes in
      let url = bytes.text
      try require(parsers.refusesStranger(at: "https://a.test/pay/" + url), "nothing below a route escapes its rule")
      try require(!parsers.refusesStranger(at: "https://a.test/open?" + url), "a query chooses no rule")
      let isProved = (try? ForwardAuthParsers.check(proof: proof, token: install.token, url: url, at: time)) != nil
      try require(!isProved || url.lowercased().hasPrefix("https://api.example.test"), "a proof is for one host")
      return (try? parsers.refusesStranger(at: url)) != nil
    }
  }

  static func serverPolicy() -> FuzzTarget {
    FuzzTarget(texts: [policy, #"{"version": 1, "routes": [{"path": "/pay/%41", "method": "get"}]}"#]) { bytes in
      guard let parsers = try? ForwardAuthParsers(policy: bytes, appIDs: [LabDevice.appID]) else { return false }
      let text = bytes.normalisedText.text.lowercased().utf8
      let mayObserve = text.contains(UInt8(ascii: "\\")) || text.firstRange(of: "observe".utf8) != nil
      try require(parsers.refusesStranger(at: "https://a.test/pay/A") || mayObserve, "only 'observe' opens a route")
      return true
    }
  }

  private static func signed(_ header: [UInt8], _ claims: [UInt8], by key: P256PrivateKey) throws -> String {
    let text = "\(Data(header).base64URL).\(Data(claims).base64URL)"
    return "\(text).\(Data(try key.rawSignature(of: Array(text.utf8))).base64URL)"
  }
}
