import PinwatchCore
import PinwatchKit
import PinwatchSupport

extension Option {
  static let keyOutput: Option = Option(
    name: "--out", short: "-o", value: "FILE", namesOutput: true,
    help: "Where to write the private key. The public key goes to FILE.pub.")
  static let updateOutput: Option = Option(
    name: "--out", short: "-o", value: "FILE", namesOutput: true, help: "Where to write the update.")
  static let signingKey: Option = Option(
    name: "--key", value: "FILE", help: "The private key that signs, or - for standard input.")
  static let updatedApp: Option = Option(name: "--app", value: "BUNDLE-ID", help: "The app that the update is for.")
  static let serial: Option = Option(name: "--serial", value: "N", help: "Higher than that of any earlier update.")
  static let heldSerial: Option = Option(
    name: "--after-serial", value: "N", help: "The serial of the update that the app holds.")
  static let updateDays: Option = Option(
    name: "--days", value: "N", help: "How long the update lasts, up to \(PinUpdate.longestLifeInDays). Default: 30.")
  static let updateMode: Option = Option(
    name: "--mode", value: "enforce|report|off",
    help: "What apps do about a mismatch until the update expires. Default: enforce.")
  static let revokedKey: Option = Option(
    name: "--revoke", value: "FILE", isRepeatable: true, help: "A public key of lower rank that apps are to refuse.")
  static let sealingKey: Option = Option(
    name: "--sealing-key", value: "ID=FILE", isRepeatable: true,
    help: "A public key of the server, to seal bodies to. Apps use the first.")
  static let forceSigning: Option = Option(name: "--force", help: "Sign even if the hosts do not pass.")
}

extension Arguments {
  /// A key is longer than this in any spelling.
  private static let longestNameToRepeat: Int = 100

  func signingRequest() throws(PinwatchError) -> SigningRequest {
    var request = try SigningRequest(
      keyPath: signingKeyPath(), app: updatedApp(),
      serial: required(.serial, expecting: Self.serials, Self.serial), outputPath: outputPath(.updateOutput))
    request.days = try number(.updateDays, in: 1...PinUpdate.longestLifeInDays) ?? request.days
    request.mode = try choice(.updateMode, from: PinUpdate.Mode.allCases) ?? request.mode
    request.revokedKeyPaths = all(.revokedKey)
    request.sealingKeys = try sealingKeys()
    request.isForced = has(.forceSigning)
    return request
  }

  func updatedApp() throws(PinwatchError) -> String {
    try required(.updatedApp, expecting: "the bundle id, such as com.example.shop, with no team id") { text in
      let isBundleID = text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || ".-_".contains($0)) }
      return isBundleID && !text.isEmpty ? text : nil
    }
  }

  func heldSerial() throws(PinwatchError) -> Int? { try value(.heldSerial, expecting: Self.serials, Self.serial) }

  func outputPath(_ option: Option) throws(PinwatchError) -> String {
    try required(option, expecting: "the name of a file") { $0.isEmpty || $0 == Files.standardInput ? nil : $0 }
  }

  private static let serials: String = "a whole number from 0 to \(PinUpdate.highestSerial)"

  private static func serial(in text: String) -> Int? {
    Int(text).flatMap { (0...PinUpdate.highestSerial).contains(Int64($0)) ? $0 : nil }
  }

  /// An error about a missing file would repeat its name, and that may be the key itself.
  private func signingKeyPath() throws(PinwatchError) -> String {
    let path = try required(.signingKey, expecting: "a file") { $0.isEmpty ? nil : $0 }
    guard Files.exists(path) || path.count <= Self.longestNameToRepeat else {
      throw misuse("--key names no file, and may be the key itself", "give a file, or pipe the key to --key -")
    }
    return path
  }

  private func sealingKeys() throws(PinwatchError) -> [(id: String, path: String)] {
    var keys: [(id: String, path: String)] = []
    for text in all(.sealingKey).uniqued() {
      guard let parts = text.splitOnce(at: "="), !parts.before.isEmpty, !parts.after.isEmpty else {
        throw misuse("--sealing-key \(text.quoted) is not ID=FILE", "write it as in --sealing-key 2027a=seal.pem.pub")
      }
      guard !keys.contains(where: { $0.id == parts.before }) else {
        throw misuse("two sealing keys have the id \(parts.before.quoted)", "give each an id of its own")
      }
      keys.append((id: parts.before, path: parts.after))
    }
    return keys
  }
}
