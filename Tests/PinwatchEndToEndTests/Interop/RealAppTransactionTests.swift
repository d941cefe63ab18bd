import PinwatchAttest
import PinwatchCore
import PinwatchPKI
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The test files of Apple's own server library. None is an AppTransaction with a full chain, so they test the parts.
@Suite(.needsCorpus) struct RealAppTransactionTests {
  /// When all of the certificates are valid.
  let time = Date(timeIntervalSince1970: 1_761_962_975)

  private func certificate(_ name: String) throws -> Certificate {
    try #require(KeyFile(downloaded: Corpus.bytes("storekit/certificates/\(name).pem"))?.certificates.first)
  }

  private func jws(_ name: String) throws -> String { try Corpus.bytes("storekit/jws/\(name).jws").text }

  private func refusal(_ body: () throws -> Void) throws -> AttestFailure.Reason? {
    do {
      try body()
      return nil
    } catch let failure as AttestFailure {
      return failure.reason
    }
  }

  @Test(arguments: ["transactionInfo", "testNotification", "renewalInfo"])
  func otherSignedDataHasASoundEnvelopeAndIsNoAppTransaction(name: String) throws {
    let envelope = try AppStoreJWS(jws(name))
    #expect(try refusal { try envelope.verify(root: certificate("test-root"), at: time) } == nil)
    #expect(try refusal { try envelope.verify(root: certificate("apple-root-g3"), at: time) } == .chain)
    #expect(try refusal { _ = try AppTransactionPayload(json: envelope.unverifiedPayload) } == .malformed)
  }

  @Test(arguments: [
    (["apple-leaf", "apple-intermediate", "apple-root-g3"], true),
    (["test-leaf", "test-intermediate", "test-root"], true),
    (["test-leaf-wrong-oid", "test-intermediate", "test-root"], false),
    (["test-leaf-under-wrong-oid", "test-intermediate-wrong-oid", "test-root"], false),
  ])
  func chainsNeedBothExtensions(names: [String], isSound: Bool) throws {
    let chain = try names.map(certificate)
    let reason = try refusal {
      try AppStoreJWS.checkChain(leaf: chain[0], intermediate: chain[1], root: chain[2], at: time)
    }
    #expect(reason == (isSound ? nil : .chain))
  }

  @Test func envelopesWithoutThreeCertificatesAreRefused() throws {
    #expect(try refusal { _ = try AppStoreJWS(jws("missingX5CHeaderClaim")) } == .malformed)
    #expect(try refusal { _ = try AppStoreJWS(jws("xcode-signed-app-transaction")) } == .chain)
  }

  @Test func applesPayloadsAreRead() throws {
    let xcodes = try CompactJWS(jws("xcode-signed-app-transaction").utf8).payload
    #expect(try AppTransactionPayload(json: xcodes).receiptType == "Xcode")
    let full = Data(try Corpus.bytes("storekit/appTransaction.json"))
    #expect(try AppTransactionPayload(json: full).bundleId == "com.example")
  }
}
