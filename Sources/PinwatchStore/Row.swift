/// One row of a query's result, read by column name.
///
/// SQLite lets any column hold any type, so a read gives nil for a value of another type, as it does for NULL.
package struct Row: Sendable {
  let columns: [String]
  let values: [SQLValue]

  package init(columns: [String], values: [SQLValue]) {
    self.columns = columns
    self.values = values
  }

  /// `null` for a column that the query did not select.
  package subscript(column: String) -> SQLValue {
    guard let index = columns.firstIndex(of: column) else { return .null }
    return values[index]
  }

  package func text(_ column: String) -> String? {
    guard case .text(let text) = self[column] else { return nil }
    return text
  }

  /// Nil also for a number that does not fit the type.
  package func integer<Number: FixedWidthInteger>(_ column: String, as type: Number.Type) -> Number? {
    guard case .integer(let number) = self[column] else { return nil }
    return Number(exactly: number)
  }

  package func isTrue(_ column: String) -> Bool { self[column] == true.sqlValue }
}
