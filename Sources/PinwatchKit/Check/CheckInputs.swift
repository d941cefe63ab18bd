import PinwatchConfig
import PinwatchModel
import PinwatchRules
import PinwatchSupport

/// What `check`, `rehearse` and `monitor` are asked to look at.
package struct CheckInputs: Sendable {
  /// Files, apps and folders.
  let configPaths: [String]
  /// Hosts to check in place of those that the configs imply.
  let targets: [Target]
  /// The hosts of `http://` URLs, which only `check` takes.
  package var plainHTTPTargets: [Target] = []
  /// The pin-set of `--against`.
  package var referencePath: String?
  /// Whether to look in `Pins/` when no config is named.
  package var usesDefaultFolder: Bool = false
  /// Whether to read the current folder if there is no `Pins/` either. A monitor must not, or it would miss its loss.
  package var fallsBackToProject: Bool = false

  package init(_ inputs: [Input]) {
    configPaths = inputs.compactMap(\.path)
    targets = inputs.compactMap(\.target)
  }

  /// False when only hosts are named. Any configs are then merely found, and apply only to the hosts that they mention.
  var configsWereNamed: Bool { !configPaths.isEmpty || (targets.isEmpty && plainHTTPTargets.isEmpty) }

  func pathsToRead() throws(PinwatchError) -> [String] {
    guard usesDefaultFolder, configsWereNamed || ConfigLoader.defaultFolderHasPinSets() else { return configPaths }
    if fallsBackToProject, configPaths.isEmpty, !Files.exists(ConfigLoader.defaultFolder) { return ["."] }
    return try ConfigLoader.orDefaultFolder(configPaths)
  }

  /// Nil if none was named.
  func loadReference() throws(PinwatchError) -> LoadedConfig? {
    guard let referencePath else { return nil }
    guard !configPaths.isEmpty else {
      throw PinwatchError(.misuse, "--against needs a config to judge", hint: "name the Info.plist or the app")
    }
    return try ConfigLoader.loadReference(at: referencePath)
  }
}
