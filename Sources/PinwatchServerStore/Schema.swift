import PinwatchStore

/// The server's tables. `server_format` has their version, apart from SQLite's `user_version`, which stays that of
/// `SQLiteAttestStore`. So that library can still open a file that the server has used.
enum Schema {
  /// Any number would do, as long as every instance takes the same lock.
  private static let lockNumber: Int = 0x7077_6174

  /// Runs inside a transaction, so it is done whole or not at all, and by one instance at a time.
  static func migrate(on connection: any SQLConnection) throws {
    if connection.dialect == .postgres {
      try connection.run("SELECT pg_advisory_xact_lock(:number)", ["number": lockNumber])
    }
    try connection.run("CREATE TABLE IF NOT EXISTS server_format (version BIGINT NOT NULL)", [:])
    let stored = try connection.run("SELECT MAX(version) AS version FROM server_format", [:])
    let version = max(0, stored.first?.integer("version", as: Int.self) ?? 0)
    let migrations = migrations(in: connection.dialect)
    guard version <= migrations.count else {
      throw StoreError("the store is from a newer pinwatch-server, and was left as it is; upgrade pinwatch-server")
    }
    for (index, script) in migrations.enumerated().dropFirst(version) {
      for statement in script.split(separator: ";") { try connection.run(String(statement), [:]) }
      try connection.run("INSERT INTO server_format VALUES (:version)", ["version": index + 1])
    }
  }

  /// The script at index `n` turns version `n` into version `n + 1`. A released one never changes.
  private static func migrations(in dialect: SQLDialect) -> [String] {
    // A SQLite file has these two already.
    let libraryTables = """
      CREATE TABLE keys (id TEXT NOT NULL, environment TEXT NOT NULL, app_id TEXT NOT NULL, account TEXT NOT NULL,
        public_key TEXT NOT NULL, counter BIGINT NOT NULL, receipt TEXT NOT NULL, PRIMARY KEY (id, environment));
      CREATE INDEX keys_by_account ON keys (account);
      CREATE TABLE tokens (kind TEXT NOT NULL, token TEXT NOT NULL, expiry DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (kind, token));
      CREATE INDEX tokens_by_expiry ON tokens (expiry);
      """
    let serverTables = """
      CREATE TABLE proofs (id \(dialect == .postgres ? "BIGINT" : "INTEGER") PRIMARY KEY, expiry BIGINT NOT NULL);
      CREATE TABLE revocations (key_id TEXT NOT NULL, environment TEXT NOT NULL, time DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (key_id, environment));
      CREATE TABLE risks (key_id TEXT NOT NULL, environment TEXT NOT NULL, app_id TEXT NOT NULL, metric BIGINT,
        last_used DOUBLE PRECISION NOT NULL, next_refresh DOUBLE PRECISION, PRIMARY KEY (key_id, environment));
      CREATE INDEX risks_by_refresh ON risks (environment, app_id, next_refresh);
      CREATE TABLE signers (key_id TEXT NOT NULL, environment TEXT NOT NULL, thumbprint TEXT NOT NULL,
        public_key TEXT NOT NULL, registered DOUBLE PRECISION NOT NULL, PRIMARY KEY (key_id, environment));
      CREATE INDEX signers_by_thumbprint ON signers (thumbprint);
      CREATE TABLE token_keys (environment TEXT NOT NULL, generation BIGINT NOT NULL, private_key TEXT NOT NULL,
        starts DOUBLE PRECISION NOT NULL, PRIMARY KEY (environment, generation));
      CREATE TABLE allowances (bucket TEXT PRIMARY KEY, used BIGINT NOT NULL, expiry DOUBLE PRECISION NOT NULL);
      CREATE TABLE reports (id \(dialect.risingID) PRIMARY KEY, environment TEXT NOT NULL,
        received DOUBLE PRECISION NOT NULL, cause TEXT NOT NULL, host TEXT NOT NULL, app TEXT NOT NULL,
        version TEXT NOT NULL, reason TEXT NOT NULL, body TEXT NOT NULL);
      CREATE INDEX reports_by_environment ON reports (environment, id);
      CREATE TABLE report_counts (environment TEXT NOT NULL, hour BIGINT NOT NULL, cause TEXT NOT NULL,
        count BIGINT NOT NULL, PRIMARY KEY (environment, hour, cause));
      CREATE TABLE outcomes (environment TEXT NOT NULL, hour BIGINT NOT NULL, route TEXT NOT NULL, app TEXT NOT NULL,
        version TEXT NOT NULL, reason TEXT NOT NULL, count BIGINT NOT NULL,
        PRIMARY KEY (environment, hour, route, app, version, reason))
      """
    return [(dialect == .postgres ? libraryTables : "") + serverTables]
  }
}
