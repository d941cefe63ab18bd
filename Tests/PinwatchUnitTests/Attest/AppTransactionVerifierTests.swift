import PinwatchAttest
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct AppTransactionVerifierTests {
  let lab: AttestFixture
  let deviceID = UUID()

  init() throws { lab = try AttestFixture() }

  private func verifier(in environment: AppStoreEnvironment = .production) throws -> AppTransactionVerifier {
    try AppTransactionVerifier(
      bundleID: LabAppTransaction.bundleID, appAppleID: LabAppTransaction.appAppleID, environment: environment,
      roots: lab.roots)
  }

  @discardableResult
  private func verify(
    in environment: AppStoreEnvironment = .production, _ change: (inout LabAppTransaction) throws -> Void
  )
    throws -> VerifiedAppTransaction
  {
    let jws = try lab.authority.appTransaction(deviceVerificationID: deviceID, change)
    return try verifier(in: environment).verify(jws, deviceVerificationID: deviceID)
  }

  @Test func aSoundOneGivesItsFields() throws {
    let found = try verify {
      $0.payload["receiptCreationDate"] = 1_750_000_000_500.0
      $0.payload["preorderDate"] = -1_000
      $0.payload["aLaterField"] = true
    }
    #expect(found.bundleID == "test.example.shop" && found.appAppleID == 1_234_567_890)
    #expect(found.environment == .production && found.isDeviceVerified)
    #expect(found.applicationVersion == "12" && found.originalApplicationVersion == "7")
    #expect(found.appTransactionID == "704000000000000001" && found.versionExternalIdentifier == 512)
    #expect(found.originalPlatform == "iOS")
    let times = [found.creationTime, found.originalPurchaseTime, found.preorderTime].map { $0?.timeIntervalSince1970 }
    #expect(times == [1_750_000_000.5, 1_700_000_000, -1])
  }

  @Test func damagedOnesAreMalformed() async throws {
    let sound = try lab.authority.appTransaction()
    for text in ["", "a.b", "e30.e30.", sound + ".", sound + "=", String(repeating: "A", count: 1 << 20)] {
      await expectRefusal(.malformed) { _ = try verifier().verify(text, deviceVerificationID: nil) }
    }
    for algorithm in ["none", "HS256", "ES384"] {
      await expectRefusal(.malformed, saying: algorithm) { try verify { $0.algorithm = algorithm } }
    }
    for name in ["receiptType", "bundleId", "receiptCreationDate"] {
      await expectRefusal(.malformed) { try verify { $0.payload[name] = nil } }
    }
    await expectRefusal(.malformed) { try verify { $0.payload["receiptCreationDate"] = 1e300 } }
    await expectRefusal(.malformed, saying: "x5c") { try verify { $0.changeChain = { $0[1] = "AAAA" } } }
  }

  @Test func thereAreThreeCertificatesAndTheThirdIsIgnored() async throws {
    await expectRefusal(.chain, saying: "has 2") { try verify { $0.changeChain = { $0.removeLast() } } }
    await expectRefusal(.chain, saying: "has 4") { try verify { $0.changeChain = { $0.append($0[2]) } } }
    #expect(try verify { $0.changeChain = { $0[2] = "anything" } }.isDeviceVerified)
    await expectRefusal(.chain, saying: "do not lead") {
      _ = try verifier().verify(LabAttestAuthority().appTransaction(), deviceVerificationID: nil)
    }
  }

  @Test func theChainHasToBeTheAppStores() async {
    await expectRefusal(.chain, saying: "not a signer") { try verify { $0.changeLeaf = { $0.extensions = [:] } } }
    await expectRefusal(.chain, saying: "not the CA") {
      try verify { $0.changeIntermediate = { $0.extensions["1.2.840.113635.100.6.2.1"] = nil } }
    }
    await expectRefusal(.chain, saying: "do not lead") {
      try verify { $0.changeIntermediate = { $0.extensions["basicConstraints"] = "CA:FALSE" } }
    }
    await expectRefusal(.chain, saying: "does not go through") { try verify { $0.skipsIntermediate = true } }
  }

  @Test func certificatesAreJudgedAtTheCreationDate() async throws {
    let expire: LabCertificate.Change = { $0.lifetime = 365 * .day }
    await expectRefusal(.certificateTime) { try verify { $0.changeLeaf = expire } }
    await expectRefusal(.certificateTime) { try verify { $0.changeIntermediate = expire } }
    await expectRefusal(.certificateTime) { try verify { $0.payload["receiptCreationDate"] = -62_135_769_600_000 } }
    let old = try verify {
      $0.changeLeaf = expire
      $0.payload["receiptCreationDate"] = Date(year: 2015, month: 6, day: 1).timeIntervalSince1970 * 1000
    }
    #expect(old.creationTime.isoDay == "2015-06-01")
  }

  @Test func theLeafHasToSignWithP256() async {
    await expectRefusal(.signature) { try verify { $0.signer = try LabKey() } }
    await expectRefusal(.signature) { try verify { $0.changeLeaf = { $0.key = try LabKey(.ec("secp256k1")) } } }
  }

  @Test func itHasToBeForThisApp() async throws {
    await expectRefusal(.appID) { try verify { $0.payload["bundleId"] = "test.example.other" } }
    await expectRefusal(.appID) { try verify { $0.payload["appAppleId"] = 7 } }
    await expectRefusal(.appID) { try verify { $0.payload["appAppleId"] = nil } }
    let sandbox = try verify(in: .sandbox) {
      $0.payload["receiptType"] = "Sandbox"
      $0.payload["appAppleId"] = nil
    }
    #expect(sandbox.environment == .sandbox && sandbox.appAppleID == nil)
    #expect(throws: AttestSetupError.self) {
      try AppTransactionVerifier(bundleID: "a.b", appAppleID: nil, environment: .production, roots: lab.roots)
    }
  }

  @Test(arguments: ["Sandbox", "Xcode", "LocalTesting"])
  func thePayloadChoosesNeitherTheEnvironmentNorTheChecks(type: String) async {
    await expectRefusal(.environment) { try verify { $0.payload["receiptType"] = type } }
    await expectRefusal(.signature) {
      try verify(in: .sandbox) {
        $0.payload["receiptType"] = type
        $0.signer = try LabKey()
      }
    }
  }

  @Test func theDeviceIsCheckedOrReportedAsUnchecked() async throws {
    let another = try lab.authority.appTransaction()
    await expectRefusal(.device) { _ = try verifier().verify(another, deviceVerificationID: deviceID) }
    #expect(try !verifier().verify(another, deviceVerificationID: nil).isDeviceVerified)
    for name in ["deviceVerification", "deviceVerificationNonce"] {
      await expectRefusal(.device, saying: "no device") { try verify { $0.payload[name] = nil } }
    }
  }

  /// The digest is from `printf %s NONCE ID | openssl dgst -sha384 -binary | base64`, with both in lower case.
  @Test func theDeviceDigestIsOverLowerCaseText() throws {
    let jws = try lab.authority.appTransaction {
      $0.payload["deviceVerificationNonce"] = "AAAAAAAA-0000-4000-8000-00000000000A"
      $0.payload["deviceVerification"] = "cv8IjPgdaqU00dP/5vz3YjooNJnPJXgmF5Lt/Vggcd0QUrvYOh7sNPsbeZPXv7DT"
    }
    let id = UUID(uuidString: "BBBBBBBB-0000-4000-8000-00000000000B")
    #expect(try verifier().verify(jws, deviceVerificationID: id).isDeviceVerified)
  }
}
