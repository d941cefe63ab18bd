import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A temporary folder in which to run programs. It is removed when it is released.
package final class Workspace: Sendable {
  /// How a program ended.
  package struct Outcome: Sendable {
    /// The exit status, or minus the signal that ended the program.
    package let status: Int32
    package let output: String
    package let errors: String
    package let duration: Duration
  }

  package let path: String

  /// The folder starts with `logs.json`, a list of the standard lab logs.
  package init() throws {
    // The name is short, since a Mac's temporary folder is deep, and a socket's path can have only 103 bytes there.
    path =
      FileManager.default.temporaryDirectory.appendingPathComponent("pinwatch-\(UUID().uuidString.suffix(17))").path
    try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
    try write("logs.json", LabLog.list(LabLog.standard.map { LabLog.Listing($0) }))
  }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  package func path(of name: String) -> String { Paths.join(path, name) }
  package func write(_ name: String, _ text: String) throws { try write(name, bytes: Array(text.utf8)) }
  package func bytes(of name: String) throws -> [UInt8] { try Files.read(path(of: name), limit: .max) }
  package func has(_ name: String) -> Bool { Files.exists(path(of: name)) }

  package func write(_ name: String, bytes: [UInt8]) throws {
    try FileManager.default.createDirectory(atPath: Paths.folder(of: path(of: name)), withIntermediateDirectories: true)
    try Data(bytes).write(to: URL(fileURLWithPath: path(of: name)))
  }

  /// Runs a program to its end, with none of this process's proxies, roots or passwords in its environment.
  @discardableResult
  package func run(_ words: [String], environment: [String: String] = [:], input: [UInt8] = []) throws -> Outcome {
    try start(words, environment: environment, input: input).wait()
  }

  /// Like `run`, but returns at once.
  package func start(_ words: [String], environment: [String: String] = [:], input: [UInt8] = []) throws -> Child {
    let child = Child(in: self)
    try child.start(words, environment: environment, input: input)
    return child
  }
}
