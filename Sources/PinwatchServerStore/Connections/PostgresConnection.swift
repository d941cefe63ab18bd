import PinwatchStore

/// Connects when it is first used, and again after the server has gone. It keeps no state in the session, so a pooler
/// can stand between.
final class PostgresConnection: SQLConnection {
  /// The settings are stated, so that no default of the database can weaken what a commit promises.
  private static let begin: String = """
    BEGIN ISOLATION LEVEL READ COMMITTED, READ WRITE; SET LOCAL synchronous_commit = on;
    SET LOCAL statement_timeout = '\(PostgresLink.timeLimitInSeconds - 1)s';
    SET LOCAL idle_in_transaction_session_timeout = '\(PostgresLink.timeLimitInSeconds)s'
    """

  let dialect: SQLDialect = .postgres
  private let url: String
  private var link: PostgresLink?
  /// Each statement with its names replaced by numbers.
  private var numbered: [String: String] = [:]

  init(url: String) throws(StoreError) {
    try PostgresLink.checkURL(url)
    self.url = url
  }

  func transaction(_ body: () throws -> Void) throws {
    let link = try begin()
    do {
      try body()
      try link.runScript("COMMIT")
    } catch {
      if !link.isUsable || (try? link.runScript("ROLLBACK")) == nil { self.link = nil }
      throw error
    }
  }

  @discardableResult
  func run(_ sql: String, _ parameters: Database.NamedValues) throws -> [Row] {
    guard let link else { throw StoreError("a statement was run outside a transaction") }
    let statement = numbered[sql] ?? Self.number(sql, names: parameters.map(\.key))
    numbered[sql] = statement
    return try link.run(statement, parameters.map(\.value.sqlValue))
  }

  /// A connection that died while it was idle shows it only now, when nothing has been done and it is safe to try anew.
  private func begin() throws(StoreError) -> PostgresLink {
    if let link, (try? link.runScript(Self.begin)) != nil { return link }
    link = nil
    let fresh = try PostgresLink(url: url)
    try fresh.runScript(Self.begin)
    link = fresh
    return fresh
  }

  /// Longer names go first, so that `:id` does not take the start of `:ids`.
  private static func number(_ sql: String, names: [String]) -> String {
    names.enumerated().sorted { $0.element.count > $1.element.count }.reduce(sql) { sql, name in
      sql.replacing(":\(name.element)", with: "$\(name.offset + 1)")
    }
  }
}
