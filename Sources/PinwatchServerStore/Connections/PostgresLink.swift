import CPostgres
import PinwatchStore
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Owns one libpq connection. Every call ends within its time limit, even if the server has frozen.
final class PostgresLink {
  /// PostgreSQL's numbers for its types.
  private enum TypeID {
    static let unknown: Oid = 0
    static let integers: [Oid] = [20, 21, 23]
    static let bigint: Oid = 20
    static let text: Oid = 25
    static let double: Oid = 701
  }

  static let timeLimitInSeconds: Int = 5

  private let pointer: OpaquePointer?
  private var hasTimedOut: Bool = false

  var isUsable: Bool { !hasTimedOut && PQstatus(pointer) == CONNECTION_OK }

  init(url: String) throws(StoreError) {
    // What the URL says overrides those before it.
    let settings = [
      ("connect_timeout", "3"), ("application_name", "pinwatch-server"), ("dbname", url), ("client_encoding", "UTF8"),
    ]
    pointer = Self.withCStrings(settings.map(\.0) + [nil]) { names in
      Self.withCStrings(settings.map(\.1) + [nil]) { PQconnectdbParams(names, $0, 1) }
    }
    guard isUsable, PQsetnonblocking(pointer, 1) == 0 else { throw lastError }
    // libpq would print the server's notices among the logs.
    PQsetNoticeProcessor(pointer, { _, _ in }, nil)
  }

  deinit { PQfinish(pointer) }

  /// libpq quotes a URL that it cannot read, and takes part of a password for a host if an `@` or `/` is not escaped.
  static func checkURL(_ url: String) throws(StoreError) {
    let options = PQconninfoParse(url, nil)
    defer { PQconninfoFree(options) }
    let beforeLastAt = url.dropFirst("postgres://".count + 2).prefix { $0 != "?" }.reversed().drop { $0 != "@" }
      .dropFirst()
    guard options != nil, !beforeLastAt.contains("@"), !beforeLastAt.contains("/") else {
      throw StoreError(
        "the store's URL cannot be read; write postgresql://USER@HOST/DATABASE, and percent-encode any password")
    }
  }

  /// For statements that have no parameters. There may be several.
  func runScript(_ sql: String) throws(StoreError) {
    guard PQsendQuery(pointer, sql) == 1 else { throw lastError }
    _ = try collectRows()
  }

  /// - Parameter sql: With parameters written as `$1`.
  func run(_ sql: String, _ values: [SQLValue]) throws(StoreError) -> [Row] {
    let parameters = values.map(Self.encode)
    // C would cut the text short there.
    guard !parameters.contains(where: { $0.text?.utf8.contains(0) == true }) else {
      throw StoreError("PostgreSQL cannot hold text with a NUL in it")
    }
    let isSent = Self.withCStrings(parameters.map(\.text)) { texts in
      PQsendQueryParams(pointer, sql, Int32(values.count), parameters.map(\.type), texts, nil, nil, 0) == 1
    }
    guard isSent else { throw lastError }
    return try collectRows()
  }

  private var lastError: StoreError { Self.error(PQerrorMessage(pointer)) }

  /// Only the first line is kept, since the others can quote a row.
  private static func error(_ message: UnsafePointer<CChar>?) -> StoreError {
    StoreError("PostgreSQL: \((message.map { String(cString: $0) } ?? "").prefix { !$0.isNewline })")
  }

  private func collectRows() throws(StoreError) -> [Row] {
    let deadline = Deadline.now + .seconds(Self.timeLimitInSeconds)
    var outcome: Result<[Row], StoreError> = .success([])
    while let result = try nextResult(by: deadline) {
      defer { PQclear(result) }
      guard case .success = outcome else { continue }
      let isSound = [PGRES_COMMAND_OK, PGRES_TUPLES_OK].contains(PQresultStatus(result))
      outcome = isSound ? .success(Self.rows(in: result)) : .failure(Self.error(PQresultErrorMessage(result)))
    }
    return try outcome.get()
  }

  private func nextResult(by deadline: Deadline) throws(StoreError) -> OpaquePointer? {
    while true {
      let unsent = PQflush(pointer)
      guard unsent >= 0 else { throw lastError }
      if unsent == 0, PQisBusy(pointer) == 0 { return PQgetResult(pointer) }
      guard Deadline.now < deadline else {
        hasTimedOut = true
        throw StoreError("PostgreSQL has not answered for \(Self.timeLimitInSeconds) seconds")
      }
      var request = pollfd(fd: PQsocket(pointer), events: Int16(unsent == 0 ? POLLIN : POLLIN | POLLOUT), revents: 0)
      poll(&request, 1, 100)
      guard PQconsumeInput(pointer) == 1 else { throw lastError }
    }
  }

  private static func rows(in result: OpaquePointer) -> [Row] {
    let columns = 0..<PQnfields(result)
    let names = columns.map { String(cString: PQfname(result, $0)) }
    return (0..<PQntuples(result)).map { row in
      let values: [SQLValue] = columns.map { column in
        guard PQgetisnull(result, row, column) == 0 else { return .null }
        return decode(String(cString: PQgetvalue(result, row, column)), type: PQftype(result, column))
      }
      return Row(columns: names, values: values)
    }
  }

  private static func encode(_ value: SQLValue) -> (type: Oid, text: String?) {
    switch value {
    case .null: (TypeID.unknown, nil)
    case .integer(let number): (TypeID.bigint, String(number))
    case .real(let number): (TypeID.double, String(number))
    case .text(let text): (TypeID.text, text)
    }
  }

  private static func decode(_ text: String, type: Oid) -> SQLValue {
    if TypeID.integers.contains(type), let number = Int64(text) { return .integer(number) }
    if type == TypeID.double, let number = Double(text) { return .real(number) }
    return .text(text)
  }

  private static func withCStrings<Value>(_ texts: [String?], _ body: ([UnsafePointer<CChar>?]) -> Value) -> Value {
    let copies = texts.map { $0.flatMap { strdup($0) } }
    defer { for copy in copies { free(copy) } }
    return body(copies.map { UnsafePointer($0) })
  }
}
