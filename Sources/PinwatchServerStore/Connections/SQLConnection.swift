import PinwatchStore
import PinwatchSupport

/// The store did not answer, or refused. Nothing can be concluded about a client from it.
package struct StoreError: Error, CustomStringConvertible {
  /// It never holds a password.
  package let description: String

  init(_ description: String) {
    self.description = description
  }

  init(_ error: PinwatchError) {
    self.init([error.description, error.hint].compactMap { $0 }.joined(separator: "; "))
  }
}

/// A connection to either kind of database, for one thread at a time. Statements are written once, in the SQL that both
/// share, with parameters such as `:name`.
protocol SQLConnection: AnyObject {
  var dialect: SQLDialect { get }
  /// When it returns, what the body did is on the disk.
  func transaction(_ body: () throws -> Void) throws
  @discardableResult
  func run(_ sql: String, _ parameters: Database.NamedValues) throws -> [Row]
}

/// The little that the two write differently.
enum SQLDialect {
  case sqlite, postgres

  /// Ends a `SELECT` whose rows no other transaction may change. SQLite has only one writer anyway.
  var lockingRows: String { self == .postgres ? "FOR UPDATE" : "" }
  var lockingFreeRows: String { self == .postgres ? "FOR UPDATE SKIP LOCKED" : "" }
  var risingID: String { self == .postgres ? "BIGINT GENERATED ALWAYS AS IDENTITY" : "INTEGER" }

  /// A table whose column `value` has the items of a parameter that holds a JSON array.
  func items(of parameter: String) -> String {
    self == .postgres ? "json_array_elements_text(CAST(\(parameter) AS json))" : "json_each(\(parameter))"
  }
}
