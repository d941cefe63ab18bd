import CSQLite
import PinwatchSupport

/// Owns one SQLite connection. It is for one thread at a time.
package final class Database {
  /// Values by the name of a column, or of a parameter that a statement writes as `:name`.
  package typealias NamedValues = KeyValuePairs<String, any SQLBindable>

  /// What an insert does when the table already has a row with the same key.
  package enum ConflictResolution: String {
    case abort = "ABORT"
    case ignore = "IGNORE"
    case replace = "REPLACE"
  }

  private static let busyTimeoutInMilliseconds: Int32 = 5_000

  private var pointer: OpaquePointer?
  private let location: Location
  /// By their SQL, so that a statement which runs once for each host is compiled only once.
  private var statements: [String: Statement] = [:]

  /// Makes the file if there is none, and upgrades an older one. A file that is damaged, foreign or newer is refused
  /// before anything is written to it.
  /// - Parameter checksIntegrity: Whether to read every page now. Otherwise damage shows when its page is first used.
  package init(at path: String, format: DatabaseFormat, checksIntegrity: Bool = true) throws(PinwatchError) {
    location = Location(file: path)
    try format.checkHeader(ofFileAt: path)
    try connect(to: path)
    if checksIntegrity { try checkIntegrity() }
    try execute("PRAGMA synchronous = FULL")
    // Without this, a commit on macOS stops at the drive's own cache. Other systems ignore it.
    try execute("PRAGMA fullfsync = ON")
    try migrate(to: format)
  }

  deinit {
    statements.removeAll()
    sqlite3_close_v2(pointer)
  }

  package func query(_ sql: String, _ parameters: NamedValues = [:]) throws(PinwatchError) -> [Row] {
    do {
      return try statement(for: sql).run(with: parameters)
    } catch {
      throw failure(error.code)
    }
  }

  /// - Returns: For an `INSERT`, `UPDATE` or `DELETE`, how many rows it changed.
  @discardableResult
  package func execute(_ sql: String, _ parameters: NamedValues = [:]) throws(PinwatchError) -> Int {
    _ = try query(sql, parameters)
    return Int(sqlite3_changes(pointer))
  }

  /// - Returns: How many rows it added, which is 0 if it ignored a conflict.
  @discardableResult
  package func insert(into table: String, onConflict resolution: ConflictResolution = .abort, _ row: NamedValues)
    throws(PinwatchError) -> Int
  {
    let columns = row.map(\.key).joined(separator: ", ")
    let parameters = row.map { ":" + $0.key }.joined(separator: ", ")
    return try execute("INSERT OR \(resolution.rawValue) INTO \(table) (\(columns)) VALUES (\(parameters))", row)
  }

  /// All of it is stored, or none.
  package func transaction<Value>(_ body: () throws(PinwatchError) -> Value) throws(PinwatchError) -> Value {
    try execute("BEGIN IMMEDIATE")
    do {
      let value = try body()
      try execute("COMMIT")
      return value
    } catch {
      _ = try? execute("ROLLBACK")
      throw error
    }
  }

  private func connect(to path: String) throws(PinwatchError) {
    // The prefix keeps SQLite from reading a name such as ":memory:" as anything but a file's.
    let file = path.hasPrefix("/") ? path : "./" + path
    try check(sqlite3_open_v2(file, &pointer, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nil))
    sqlite3_busy_timeout(pointer, Self.busyTimeoutInMilliseconds)
  }

  private func checkIntegrity() throws(PinwatchError) {
    let results = try query("PRAGMA quick_check(1)").map { $0.text("quick_check") }
    guard results == ["ok"] else { throw failure(SQLITE_CORRUPT) }
  }

  private func migrate(to format: DatabaseFormat) throws(PinwatchError) {
    guard try storedVersion() < format.currentVersion else { return }
    try transaction { () throws(PinwatchError) in
      // Another process may have got here first.
      let version = try storedVersion()
      guard version < format.currentVersion else { return }
      let script = format.migrations.dropFirst(version).joined()
      let stamp = "PRAGMA application_id = \(format.applicationID); PRAGMA user_version = \(format.currentVersion);"
      try check(sqlite3_exec(pointer, script + stamp, nil, nil, nil))
    }
  }

  private func storedVersion() throws(PinwatchError) -> Int {
    let version = try query("PRAGMA user_version").first?.integer("user_version", as: Int.self)
    return max(0, version ?? 0)
  }

  private func statement(for sql: String) throws(SQLiteFailure) -> Statement {
    if let statement = statements[sql] { return statement }
    let statement = try Statement(sql, connection: pointer)
    statements[sql] = statement
    return statement
  }

  private func check(_ code: Int32) throws(PinwatchError) {
    guard code == SQLITE_OK else { throw failure(code) }
  }

  private func failure(_ code: Int32) -> PinwatchError {
    switch code {
    case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR:
      PinwatchError(
        .badInput, "the file is damaged, and was left as it is", at: location,
        hint: "restore it, or move it away to start afresh")
    case SQLITE_BUSY:
      PinwatchError(
        .cannotWrite, "another program has kept the file locked for five seconds", at: location,
        hint: "try again, or find what has it open; nothing that was stored is lost")
    default:
      PinwatchError(
        .cannotWrite, "cannot be written: \(String(cString: sqlite3_errstr(code)))", at: location,
        hint: "check the folder's permissions and free space; nothing that was stored is lost")
    }
  }
}
