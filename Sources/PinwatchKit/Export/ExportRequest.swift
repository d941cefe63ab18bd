import PinwatchConfig
import PinwatchSupport

/// What `pinwatch export` is asked to do.
package struct ExportRequest: Sendable {
  package enum Action: Sendable {
    /// - Parameter isStandalone: For the two plist formats, a whole file and not a snippet.
    case print(isStandalone: Bool)
    /// Put the pins into this file, and leave the rest of it.
    case edit(path: String)
    /// Compare these copies with what the export would be.
    case verify(paths: [String])
  }

  /// The source: one file or one app. With none, it is the default folder.
  let configPaths: [String]
  package let action: Action
  /// Nil for the format of the file that is edited or verified.
  package var format: ExportFormat?
  /// The name of an embedded bundle, to export in place of the app.
  package var bundleName: String?
  /// The one to take, of the ways in which a file pins. Nil for all of them.
  package var part: ExportFormat?

  package init(configPaths: [String], action: Action) {
    self.configPaths = configPaths
    self.action = action
  }

  /// - Parameter path: The file that is edited or verified, if one is.
  func resolveFormat(for path: String? = nil) throws(PinwatchError) -> ExportFormat {
    if let format { return format }
    if let path, let own = try Self.format(ofCopy: path) { return own }
    let names = ExportFormat.allCases.map(\.rawValue)
    throw PinwatchError(.misuse, "name a format", hint: "add --to \(names.listed("or"))")
  }

  /// Code does not show its format, so where it stands among configs, `--to` is only for the code.
  func resolveFormats(for paths: [String]) throws(PinwatchError) -> [ExportFormat] {
    if let format, [.okhttp, .swift, .curl].contains(format), paths.count > 1 {
      let formats = paths.map { path in
        path == Files.standardInput ? format : (try? Self.format(ofCopy: path)) ?? format
      }
      if formats.contains(format) { return formats }
    }
    return try paths.map { path throws(PinwatchError) in try resolveFormat(for: path) }
  }

  private static func format(ofCopy path: String) throws(PinwatchError) -> ExportFormat? {
    try ConfigReader.configs(at: path)?.first.map(ExportFormat.init(writing:))
  }
}
