import PinwatchLab

extension Workspace {
  /// The P-256 signatures that OpenSSL verifies in a second on one core.
  func opensslVerifyRate() throws -> Double {
    let output = try run(["openssl", "speed", "-mr", "-elapsed", "-seconds", "1", "ecdsap256"]).output
    let fields = output.split(separator: "\n").first { $0.hasPrefix("+F4:") }?.split(separator: ":")
    guard let rate = fields?.last.flatMap({ Double($0) }) else {
      throw LabError("openssl speed gave no figure: \(output)")
    }
    return rate
  }
}
