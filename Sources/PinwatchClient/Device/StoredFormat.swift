import Foundation
import PinwatchCore

/// The wrapping of everything that the library keeps in a file or in the Keychain: a version, and the value as JSON.
enum StoredFormat {
  private struct Document<Value: Codable>: Codable {
    let version: Int
    let value: Value
  }

  private static let version: Int = 1

  static func encode(_ value: some Codable) throws -> Data {
    try WireJSON.encode(Document(version: version, value: value))
  }

  /// Nil if the bytes are damaged, hold another type, or have a version that is not known.
  static func decode<Value: Codable>(_ type: Value.Type, from data: Data) -> Value? {
    guard let document = try? WireJSON.decode(Document<Value>.self, from: data), document.version == version else {
      return nil
    }
    return document.value
  }
}
