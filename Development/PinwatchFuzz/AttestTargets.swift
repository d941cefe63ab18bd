import PinwatchAttest
import PinwatchCore
import PinwatchLab

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension FuzzTarget {
  /// CBOR, authenticator data and Apple's certificate extensions.
  static func cbor() throws -> FuzzTarget {
    let authority = try LabAttestAuthority()
    let verifier = AttestVerifier(appID: LabDevice.appID)
    let time = Date()
    let device = try LabDevice(authority)
    let roots = try AttestRoots(authority)
    let extensions = LabCBOR.extensions(category: 4, version: "12")
    let seeds = try [
      device.assert(clientData: [1], counter: 7, extensions: extensions),
      device.assert(clientData: [1], counter: 7),
      device.attest(challenge: [1]) {
        $0.extensions = extensions
        $0.platform = "iphoneos"
      },
    ]
    return FuzzTarget(seeds: seeds) { bytes in
      if (try? CBOR(bytes[...])) != nil {
        try require((try? CBOR(bytes + [0])) == nil && (try? CBOR(bytes.dropLast())) == nil, "an item has one end")
      }
      let assertion = try? verifier.verifyAssertion(
        Data(bytes), clientData: Data([1]), publicKey: Data(device.point), lastCounter: 0)
      let attestation = try? verifier.verifyAttestation(
        Data(bytes), keyID: Data(device.keyID), challenge: Data([1]), environment: .production, roots: roots, at: time)
      try require(assertion?.counter ?? 7 == 7, "a counter cannot be altered")
      let version = (assertion?.extensions ?? attestation?.extensions)?.bundleVersion
      try require(version ?? "12" == "12", "an extension cannot be altered")
      return assertion != nil || attestation != nil
    }
  }

  /// A signature guards the fields of a receipt, so they are also given bare.
  static func receipt() throws -> FuzzTarget {
    let authority = try LabAttestAuthority()
    let verifier = AttestVerifier(appID: LabDevice.appID)
    let time = Date()
    let device = try LabDevice(authority)
    let roots = try AttestRoots(authority)
    var content: [UInt8] = []
    // Field 17 is the risk metric, and 19 the time from which the receipt can be refreshed.
    let signed = try device.receipt {
      $0.set(17, to: "3")
      $0.set(19, to: "2027-01-02T03:04:05.46Z")
      content = $0.content
    }
    return FuzzTarget(seeds: [signed, content]) { bytes in
      let receipt = try? verifier.verifyReceipt(Data(bytes), publicKey: Data(device.point), roots: roots, at: time)
      try require(receipt == nil || receipt?.riskMetric == 3, "a risk metric cannot be altered")
      return receipt != nil || (try? ReceiptFields(bytes)) != nil
    }
  }

  /// Few mutations survive base64url, so an input is also tried as the bare header and as the bare payload.
  static func appTransaction() throws -> FuzzTarget {
    let authority = try LabAttestAuthority()
    let deviceID = UUID()
    let verifier = try AppTransactionVerifier(
      bundleID: LabAppTransaction.bundleID, appAppleID: LabAppTransaction.appAppleID, environment: .production,
      roots: AttestRoots(authority))
    let sound = try CompactJWS(authority.appTransaction(deviceVerificationID: deviceID).utf8)
    let (header, payload, signature) = (sound.header.base64URL, sound.payload.base64URL, sound.signature.base64URL)
    return FuzzTarget(seeds: [Array(sound.text.utf8), Array(sound.header), Array(sound.payload)]) { bytes in
      let part = Data(bytes).base64URL
      let texts = [
        String(decoding: bytes, as: UTF8.self), "\(part).\(payload).\(signature)", "\(header).\(part).\(signature)",
      ]
      let accepted = texts.filter { (try? verifier.verify($0, deviceVerificationID: deviceID)) != nil }
      try require(accepted.allSatisfy { $0.hasPrefix("\(header).\(payload).") }, "a transaction cannot be altered")
      return !accepted.isEmpty || (try? AppTransactionPayload(json: Data(bytes))) != nil
    }
  }
}

extension AttestRoots {
  /// Trusts the lab's CAs in place of Apple's.
  package init(_ authority: LabAttestAuthority) throws {
    self = try .forTesting(attestation: Data(authority.attestationRoot.der), receipt: Data(authority.receiptRoot.der))
  }
}
