import PinwatchAttest
import PinwatchStore
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// The file of a `SQLiteAttestStore`, to which the server adds tables of its own. A process must have only one of
/// these for a file: opening reads its header, and closing that descriptor would drop the other's locks.
final class SQLiteConnection: SQLConnection {
  let dialect: SQLDialect = .sqlite
  private let database: Database
  private let path: String
  private let inode: ino_t?

  init(path: String) throws(StoreError) {
    self.path = path
    do {
      // Checking every page of a million keys would hold up each start for a minute.
      database = try Database(at: path, format: SQLiteAttestStore.format, checksIntegrity: false)
    } catch {
      throw StoreError(error)
    }
    inode = Self.inode(at: path)
    try useWriteAheadLog()
  }

  func transaction(_ body: () throws -> Void) throws {
    // SQLite would go on writing to a file that has been deleted or replaced, and all of that would be lost.
    guard Self.inode(at: path) == inode else {
      throw StoreError("\(path) has been deleted or replaced; start the server again")
    }
    try run("BEGIN IMMEDIATE", [:])
    do {
      try body()
      try run("COMMIT", [:])
    } catch {
      _ = try? run("ROLLBACK", [:])
      throw error
    }
  }

  @discardableResult
  func run(_ sql: String, _ parameters: Database.NamedValues) throws(StoreError) -> [Row] {
    do {
      return try database.query(sql, parameters)
    } catch {
      throw StoreError(error)
    }
  }

  private static func inode(at path: String) -> ino_t? {
    var status = stat()
    return stat(path, &status) == 0 ? status.st_ino : nil
  }

  /// A commit then waits for the disk once, and not three times. SQLite does not wait for another process's lock to
  /// make this change, so it is tried for a while.
  private func useWriteAheadLog() throws(StoreError) {
    let deadline = Deadline.now + .seconds(5)
    while (try? run("PRAGMA journal_mode = WAL", [:])) == nil, Deadline.now < deadline { usleep(20_000) }
    try run("PRAGMA journal_mode = WAL", [:])
  }
}
