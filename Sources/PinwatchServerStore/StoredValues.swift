import PinwatchAttest
import PinwatchStore

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

// Bytes are stored as base64 text, and times as seconds since 1970.

extension Data: SQLBindable {
  package var sqlValue: SQLValue { .text(base64EncodedString()) }
}

extension Date: SQLBindable {
  package var sqlValue: SQLValue { .real(timeIntervalSince1970) }

  /// Whole hours since 1970.
  package var hour: Int { Int(timeIntervalSince1970 / 3600) }
}

extension AttestEnvironment: SQLBindable {
  package var sqlValue: SQLValue { .text(rawValue) }
}

/// For columns that the schema says are there.
extension Row {
  func string(_ column: String) throws(StoreError) -> String { try require(text(column), in: column) }

  func int(_ column: String) throws(StoreError) -> Int { try require(integer(column, as: Int.self), in: column) }

  func bytes(_ column: String) throws(StoreError) -> Data {
    try require(text(column).flatMap { Data(base64Encoded: $0) }, in: column)
  }

  func time(_ column: String) throws(StoreError) -> Date {
    guard case .real(let seconds) = self[column], seconds.isFinite else { return try require(nil, in: column) }
    return Date(timeIntervalSince1970: seconds)
  }

  private func require<Value>(_ value: Value?, in column: String) throws(StoreError) -> Value {
    guard let value else { throw StoreError("a value in the store's column '\(column)' is damaged; restore the store") }
    return value
  }
}
