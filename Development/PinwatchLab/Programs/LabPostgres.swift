import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// A real PostgreSQL in a folder of its own, reached through a socket there. It stops when it is released.
package final class LabPostgres: Sendable {
  private let workspace: Workspace
  private let folder: String
  private let programs: String
  private let waitsForDisk: Bool

  package var url: String { "postgresql:///postgres?host=\(folder)&user=postgres" }

  /// - Parameter waitsForDisk: False is faster, and loses nothing unless the machine itself goes down.
  package init(waitsForDisk: Bool = false) throws {
    self.waitsForDisk = waitsForDisk
    workspace = try Workspace()
    folder = workspace.path(of: "pg")
    // Debian keeps the server's programs off the PATH.
    let search = #"ls -d /usr/lib/postgresql/*/bin/initdb 2>/dev/null | tail -n 1 | grep . || command -v initdb"#
    programs = Paths.folder(of: try workspace.run(["sh", "-c", search]).output.trimmed)
    try workspace.run(["sh", "-c", "mkdir pg && chown postgres pg"])
    try run("initdb", "--auth=trust", "--no-sync", "--username=postgres", "--encoding=UTF8", "--pgdata=\(folder)/data")
    try start()
  }

  deinit { try? crash() }

  package func start() throws {
    let options = "-k \(folder) -c listen_addresses='' -c fsync=\(waitsForDisk ? "on" : "off")"
    try run("pg_ctl", "start", "--wait", "--pgdata=\(folder)/data", "--log=\(folder)/log", "--options=\(options)")
  }

  /// Stops it with no checkpoint, so that the next start is a recovery.
  package func crash() throws { try run("pg_ctl", "stop", "--mode=immediate", "--pgdata=\(folder)/data") }

  /// Runs SQL with psql, and gives its rows with bars between the values.
  @discardableResult
  package func query(_ sql: String) throws -> String {
    try run("psql", "--no-psqlrc", "--no-align", "--tuples-only", "--quiet", "--dbname=\(url)", "--command=\(sql)")
  }

  /// PostgreSQL refuses to run as root.
  @discardableResult
  private func run(_ program: String, _ arguments: String...) throws -> String {
    let asUser = getuid() == 0 ? ["runuser", "-u", "postgres", "--"] : []
    // On macOS it does not start without a locale.
    let outcome = try workspace.run(asUser + ["\(programs)/\(program)"] + arguments, environment: ["LC_ALL": "C"])
    guard outcome.status == 0 else { throw LabError("\(program): \(outcome.output)\(outcome.errors)") }
    return outcome.output.trimmed
  }
}
