import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A folder of Tests/Stored: the files that one release wrote, and what it answered. Its README describes the parts.
struct StoredRelease: CustomTestStringConvertible, Sendable {
  static let parentFolder: String = "\(repository)/Tests/Stored"

  /// The release's commit.
  let name: String

  var testDescription: String { name }

  static func all() throws -> [StoredRelease] {
    let names = try FileManager.default.contentsOfDirectory(atPath: parentFolder).sorted()
    let releases = names.filter { $0.allSatisfy(\.isHexDigit) }.map(StoredRelease.init)
    try #require(!releases.isEmpty, "no release is stored in \(parentFolder)")
    return releases
  }

  func path(of file: String) -> String { "\(Self.parentFolder)/\(name)/\(file)" }

  func document(_ file: String) throws -> DocumentValue {
    try JSONReader.read(Files.read(path(of: file), limit: .max), file: file)
  }

  /// A fresh copy of the stored files, in which each `NAME.sql` has become `NAME.sqlite`.
  /// - Parameter overlay: A folder of `overlays/`, whose files are copied over the others.
  func restore(overlay: String? = nil) throws -> Workspace {
    let folder = try Workspace()
    let script = """
      for source in "$@"; do cp -R "$source/." .; done
      for dump in *.sql; do sqlite3 -bail "${dump}ite" <"$dump"; done
      """
    var sources = [path(of: "files")]
    if let overlay { sources.append(path(of: "overlays/\(overlay)")) }
    let outcome = try folder.run(["sh", "-ec", script, "sh"] + sources)
    try #require(outcome.status == 0, "\(outcome.errors)")
    return folder
  }

  func tables(of database: String) throws -> [String] {
    let names = try restore().shell("sqlite3 \(database) \"SELECT name FROM sqlite_master WHERE type = 'table'\"")
    try #require(!names.isEmpty)
    return names.split(separator: "\n").map(String.init)
  }
}
