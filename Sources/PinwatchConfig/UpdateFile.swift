import PinwatchCore
import PinwatchSupport

/// A file that holds a signed pin update, taken exactly as an app would take it if a server sent these bytes.
package struct UpdateFile: Sendable {
  /// How much of a file is looked at to tell whether it is an update.
  private static let headerSearchLength: Int = 8 << 10

  private let signed: Result<SignedUpdate, UpdateRefusal>

  package init(bytes: [UInt8]) {
    signed = Result { () throws(UpdateRefusal) in
      if bytes.isEmpty { throw .malformed("the file is empty") }
      if let cause = Self.findDamageByEditor(in: bytes) { throw .malformed(cause) }
      return try SignedUpdate(bytes)
    }
  }

  /// The thumbprint of the key that claims to have signed it.
  package var keyID: String? { try? signed.get().keyID }

  /// What it says, whoever wrote it.
  package func readWithoutVerifying() throws(UpdateRefusal) -> PinUpdate { try signed.get().readWithoutVerifying() }

  package func verify(withOneOf keys: [P256Point], using cryptography: some SignatureVerifying) throws(UpdateRefusal)
    -> PinUpdate
  {
    try signed.get().verify(withOneOf: keys, using: cryptography)
  }

  /// Goes by the type in its header, and so holds for one that is cut short or was saved in another encoding.
  static func recognises(_ bytes: [UInt8]) -> Bool {
    let start = Array(bytes.prefix(headerSearchLength)).normalisedText.drop { $0 <= UInt8(ascii: " ") }
    // In base64, every JSON object starts with this letter.
    guard start.first == UInt8(ascii: "e") else { return false }

    let digits = start.prefix { $0 != UInt8(ascii: ".") }.filter { $0 > UInt8(ascii: " ") }
    let wholeGroups = Array(digits.dropLast(digits.count % 4))
    return [UInt8](anyBase64: wholeGroups)?.holds("pinwatch-update") ?? false
  }

  /// Other configs are read however they were saved. To do that here would pass a file that every app refuses.
  private static func findDamageByEditor(in bytes: [UInt8]) -> String? {
    guard recognises(bytes) else { return nil }

    if TextEncoding(of: bytes) != .utf8 { return "it was saved as UTF-16 or UTF-32, and an app reads only ASCII" }
    if bytes.starts(with: [UInt8].utf8ByteOrderMark) { return "it was saved with a byte order mark" }
    let words = bytes.split(maxSplits: 2) { $0 <= UInt8(ascii: " ") }
    let hasSecondWord = words.dropFirst().joined().contains { $0 > UInt8(ascii: " ") }
    return hasSecondWord ? "it has a line break or a space inside it, or more text after it" : nil
  }
}
