import PinwatchPKI
import PinwatchSupport

/// One of Apple's roots, known by its fingerprint.
package struct AppleRoot: Sendable {
  package static let attestation: AppleRoot = AppleRoot(
    name: "Apple App Attestation Root CA", file: "Apple_App_Attestation_Root_CA.pem",
    fingerprint: "1cb9823ba28ba6ad2d33a006941de2ae4f513ef1d4e831b9f7e0fa7b6242c932")
  package static let receipt: AppleRoot = AppleRoot(
    name: "Apple Root CA - G3", file: "AppleRootCA-G3.cer",
    fingerprint: "63343abfb89a6a03ebb57e9b3f5fa7be7c4f5c756f3017b3a8c488c3653e9179")

  package let name: String
  private let file: String
  /// The SHA-256 of the certificate, in hex.
  package let fingerprint: String

  package var url: String { "https://www.apple.com/certificateauthority/\(file)" }

  package func first(in certificates: [Certificate]) -> Certificate? {
    certificates.first { $0.fingerprint.hex == fingerprint }
  }

  /// This root from a file, or else the file's only certificate, which then stands in for it.
  /// - Parameter setting: What messages call the setting that names the file.
  package func read(at path: String, setting: String) throws(PinwatchError) -> (Certificate, isGenuine: Bool) {
    let certificates = try KeyFile.certificates(at: path)
    if let genuine = first(in: certificates) { return (genuine, true) }
    guard let standIn = certificates.first, certificates.count == 1 else {
      throw PinwatchError(
        .badInput, "none of its \(certificates.count) certificates is \(name.quoted)", at: Files.location(of: path),
        hint: "give \(setting) a file with that root, or leave the option out")
    }
    return (standIn, false)
  }
}
