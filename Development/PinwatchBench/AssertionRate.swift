import PinwatchAttest
import PinwatchLab

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Assertions verified a second on one core, beside OpenSSL's own figure for the signature alone.
struct AssertionRate {
  /// An assertion, and the key that verifies it.
  private struct Sample {
    let assertion: Data
    let publicKey: Data
  }

  private static let sampleCount: Int = 2_000
  private static let rounds: Int = 5
  private static let pairs: Int = 5

  private let workspace: Workspace
  private let verifier: AttestVerifier = AttestVerifier(appID: LabDevice.appID)
  private let clientData: Data = Data(count: 128)

  init(workspace: Workspace) {
    self.workspace = workspace
  }

  /// Measures both, and returns the row of the table.
  func measure() throws -> String {
    let samples = try makeSamples()
    var rates = Comparison()
    for _ in 0..<Self.pairs {
      try rates.add(own: ownRate(over: samples), other: workspace.opensslVerifyRate())
    }
    return rates.row("App Attest assertions (more is better)", beside: "`openssl speed ecdsap256`", unit: "a second")
  }

  /// Every assertion has a key of its own, as on a busy server.
  private func makeSamples() throws -> [Sample] {
    let authority = try LabAttestAuthority()
    let extensions = LabCBOR.extensions(category: 4, version: "12")
    return try (0..<Self.sampleCount).map { _ in
      let device = try LabDevice(authority)
      let assertion = try device.assert(clientData: clientData, counter: 7, extensions: extensions)
      return Sample(assertion: Data(assertion), publicKey: Data(device.point))
    }
  }

  private func ownRate(over samples: [Sample]) throws -> Double {
    let time = try ContinuousClock().measure {
      for sample in repeatElement(samples, count: Self.rounds).joined() {
        let verified = try verifier.verifyAssertion(
          sample.assertion, clientData: clientData, publicKey: sample.publicKey, lastCounter: 6)
        guard verified.counter == 7 else { throw LabError("an assertion gave the wrong counter") }
      }
    }
    return Double(Self.rounds * samples.count) / (time / .seconds(1))
  }
}
