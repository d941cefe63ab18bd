import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

/// `pinwatch update verify`: whether an app would accept an update, by the code with which the app decides that.
package enum VerifyJob {
  /// - Parameter heldSerial: That of the update which the app holds.
  package static func run(on path: String, app: String, heldSerial: Int?, options: RunOptions) throws(PinwatchError)
    -> UpdateVerification
  {
    let keys = try options.loadUpdateKeys()
    // One byte more than an app reads shows that a file is too large, however large it is.
    let head = path == Files.standardInput ? nil : Files.head(of: path, count: SignedUpdate.sizeLimit + 1)
    let bytes = if let head { head } else { try Files.read(path, limit: Limits.configBytes) }
    let file = UpdateFile(bytes: bytes)

    var result = UpdateVerification()
    do throws(UpdateRefusal) {
      let update = try file.verify(withOneOf: keys, using: OpenSSLCryptography())
      result.update = file.keyID.map { UpdateReport(contents: update, keyID: $0) }
      try update.checkAcceptable(forApp: app, lowestSerial: Int64(heldSerial ?? -1) + 1, at: options.rules.time)
    } catch {
      result.findings = [UpdateRules.report(error, at: Files.location(of: path))]
    }
    return result
  }
}
