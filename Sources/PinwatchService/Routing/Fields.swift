import PinwatchFormats
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The members of a JSON object from a client. Its refusals name a member, and never repeat a value.
struct Fields {
  private static let longestText: Int = 8 << 10

  let document: DocumentValue

  /// Repeated keys are refused, since another reader might take the other value.
  init(_ json: some Sequence<UInt8>) throws(Refusal) {
    guard let document = try? JSONReader.read(Array(json), file: "body"), document.members != nil else {
      throw .malformed("it is not one JSON object with no key repeated")
    }
    self.document = document
  }

  /// Whether the member is text that is not empty, which is how a backend passes on a header that it got.
  func has(_ key: String) -> Bool { document[key]?.string?.isEmpty == false }

  /// Nil if the member is absent or null.
  func optional<Value>(_ key: String, _ expected: String, _ read: (DocumentValue) -> Value?) throws(Refusal) -> Value? {
    guard let node = document[key] else { return nil }
    if case .null = node.value { return nil }
    guard let value = read(node) else { throw .malformed("'\(key)' has to be \(expected)") }
    return value
  }

  func required<Value>(_ key: String, _ expected: String, _ read: (DocumentValue) -> Value?) throws(Refusal) -> Value {
    guard let value = try optional(key, expected, read) else { throw .malformed("'\(key)' is missing") }
    return value
  }

  func optionalText(_ key: String) throws(Refusal) -> String? { try optional(key, "one line of text", Self.line) }

  func text(_ key: String) throws(Refusal) -> String { try required(key, "one line of text", Self.line) }

  func bytes(_ key: String) throws(Refusal) -> Data { try required(key, "base64", \.base64Data) }

  func digest(_ key: String) throws(Refusal) -> Data {
    try required(key, "32 bytes in base64") { $0.base64Data.flatMap { $0.count == 32 ? $0 : nil } }
  }

  private static func line(_ node: DocumentValue) -> String? {
    node.string.flatMap { $0.utf8.count <= longestText && !$0.utf8.contains { $0 < 0x20 && $0 != 0x09 } ? $0 : nil }
  }
}

extension DocumentValue {
  var base64Data: Data? { string.flatMap { Data(base64Encoded: $0) } }
}
