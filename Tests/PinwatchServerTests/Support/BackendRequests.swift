import PinwatchCore
import PinwatchFormats
import PinwatchLab
import PinwatchPKI
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What a backend asks the server about a payment that it has been sent.
extension LabRequest {
  static let payment = LabRequest("POST", "/pay?to=a%20b", body: Array("7 coins".utf8))

  static func verifying(_ request: LabRequest, account: String = "ann", purpose: String = "payment") -> LabRequest {
    LabRequest(
      post: "/v1/verify",
      [
        "method": .string(request.method), "path": .string(request.target),
        "bodySha256": .string(sha256(request.body).base64),
        "keyId": .stringOrNull(request.headers["X-Attest-Key-Id"]),
        "challenge": .stringOrNull(request.headers["X-Attest-Challenge"]),
        "assertion": .stringOrNull(request.headers["X-Attest-Assertion"]), "purpose": .string(purpose),
        "account": .string(account),
      ])
  }

  static func verifyingSignature(by install: LabInstall, account: String = "ann", age: Int = 0) throws -> LabRequest {
    let time = Int(Date().timeIntervalSince1970) - age
    let nonce = UUID().uuidString
    let hash = sha256(payment.body).base64
    let raw = try install.signingKey.rawSignature(of: Array("POST\n\(payment.target)\n\(time)\n\(nonce)\n\(hash)".utf8))
    return LabRequest(
      post: "/v1/verify-signature",
      [
        "method": .string("POST"), "path": .string(payment.target), "bodySha256": .string(hash),
        "keyId": .string(install.thumbprint), "timestamp": .string(time), "nonce": .string(nonce),
        "signature": .stringOrNull(ECDSASignature.der(fromRaw: raw)?.base64), "account": .string(account),
      ])
  }
}

/// A body that is sealed to a key of the server's, for `POST /pay`.
struct SealingFixture {
  /// For `--sealing-key`.
  static let setting = "k1=sealing.pem"
  static let plaintext = "card 4242"
  private static let covered = SealedBody.associatedData(method: "POST", path: "/pay")

  private let seal: LabSeal

  init(in deployment: LabDeployment) throws {
    let key = try LabKey()
    try deployment.workspace.write("sealing.pem", key.privatePEM)
    seal = try LabSeal(
      Array(Self.plaintext.utf8), to: #require(P256Point(subjectPublicKeyInfo: key.publicDER)), info: SealedBody.info,
      associatedData: Self.covered)
  }

  /// The reply to be sealed is `paid`.
  func call(_ route: String, path: String = "/pay") throws -> LabRequest {
    let body = try WireJSON.encode(
      SealedBody.Request(kid: "k1", enc: Data(seal.encapsulatedKey), ciphertext: Data(seal.ciphertext)))
    return LabRequest(
      post: route,
      [
        "method": .string("POST"), "path": .string(path), "body": .string(body.base64),
        "reply": .string("paid".utf8.base64),
      ])
  }

  func open(_ response: LabResponse) throws -> String {
    let reply = try WireJSON.decode(SealedBody.Reply.self, from: Data(response.body))
    return try LabSeal.openAESGCM(
      Array(reply.ciphertext), key: seal.export(context: SealedBody.replyContext, length: 32),
      nonce: Array(reply.nonce),
      associatedData: Self.covered
    ).text
  }
}
