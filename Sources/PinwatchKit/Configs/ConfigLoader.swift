import PinwatchConfig
import PinwatchFormats
import PinwatchModel
import PinwatchPKI
import PinwatchRules
import PinwatchSupport

/// Reads configs, and the files that they name.
package enum ConfigLoader {
  /// Where the command line looks for pin-sets when none is named.
  package static let defaultFolder: String = "Pins"

  /// A config that could not be read.
  package struct Failure: Sendable {
    package let path: String
    package let error: PinwatchError
  }

  /// What some paths turned out to hold.
  struct Loaded {
    var configs: [LoadedConfig] = []
    /// The other files of the folders.
    var omissions: [Omission] = []
    var failures: [Failure] = []
    /// The apps of a repository, in words.
    var apps: [String] = []
    var certificates: CertificatePins = CertificatePins()
  }

  /// Reads the configs of a file, an app or a folder.
  package static func load(_ path: String) throws(PinwatchError) -> [LoadedConfig] { try read([path]).configs }

  package static func load(_ paths: [String]) throws(PinwatchError) -> [LoadedConfig] { try read(paths).configs }

  /// The one config of `--against`.
  static func loadReference(at path: String) throws(PinwatchError) -> LoadedConfig {
    let configs = try load(path)
    guard let only = configs.first, configs.count == 1 else {
      throw PinwatchError(
        .misuse, "--against takes one config, and was given \(configs.count)",
        hint: "name one of \(configs.map(\.app.file).listed("or"))")
    }
    if only.app.format == .update, let damage = only.app.syntaxError { throw damage }
    return only
  }

  /// A file that is named twice, or both itself and by its folder, is read as one.
  static func read(_ paths: [String], options: ProjectOptions = ProjectOptions()) throws(PinwatchError) -> Loaded {
    var loaded = Loaded()
    for path in paths {
      let (found, signs) = try discover(at: path, options: options)
      let configs = signs.completing(found.configs)
      guard !configs.isEmpty else {
        throw Files.isFolder(path) ? ConfigReader.holdsNothing(path, in: DiskTree()) : holdsNoPins(path)
      }
      loaded.configs += try configs.map(loadNamedFiles(of:))
      loaded.omissions += found.omissions + signs.omissions
      loaded.apps += found.apps
      loaded.certificates.add(signs.certificates)
    }
    loaded.configs = loaded.configs.uniqued { "\(resolve($0.app.file)) \($0.app.format)" }
    loaded.omissions = dropUsed(from: loaded.omissions, by: loaded.configs, named: paths)
    return loaded
  }

  static func discover(at path: String, options: ProjectOptions) throws(PinwatchError) -> (Discovery, PinningSigns) {
    for xcconfig in options.xcconfigs { _ = try Files.read(xcconfig, limit: Limits.configBytes) }
    guard let found = try ConfigReader(tree: DiskTree(), options: options).discover(at: path) else {
      throw explainWhatIsAt(path)
    }
    // An anchor that cannot be read is reported when its config is loaded.
    let anchors =
      found.signs.isEmpty ? [] : found.configs.flatMap { (try? readAnchors(of: $0).values.flatMap { $0 }) ?? [] }
    return (found, PinningSigns(found.signs, besides: Set(anchors)))
  }

  private static func holdsNoPins(_ path: String) -> PinwatchError {
    PinwatchError(
      .badInput, "no pins were found in this code", at: Files.location(of: path),
      hint: "give the whole repository: pinwatch check .")
  }

  /// Leaves out the files that cannot be read, as long as another can be.
  static func readWhatIsReadable(_ paths: [String], options: ProjectOptions) throws(PinwatchError) -> Loaded {
    if let all = try? read(paths, options: options) { return all }

    var readable: [String] = []
    var failures: [Failure] = []
    for file in paths.flatMap(splitIfUnreadable) {
      do {
        _ = try read([file], options: options)
        readable.append(file)
      } catch {
        failures.append(Failure(path: file, error: error))
      }
    }
    var loaded = try read(readable.isEmpty ? paths : readable, options: options)
    loaded.failures = failures
    return loaded
  }

  /// A file is not left out if the user or a config names it, and neither is a folder that holds only such files.
  private static func dropUsed(from omissions: [Omission], by configs: [LoadedConfig], named paths: [String])
    -> [Omission]
  {
    guard !omissions.isEmpty else { return [] }
    let referred = configs.flatMap { config in
      (config.app.privateRoots + config.sources.keys).map(config.app.path(of:)) + config.anchors.keys
    }
    let used = Set((paths + referred).map(resolve))
    return omissions.filter { omission in
      let path = resolve(omission.name)
      guard omission.name.hasSuffix("/") else { return !used.contains(path) }
      guard !used.contains(path) else { return false }
      guard used.contains(where: { $0.hasPrefix(path + "/") }) else { return true }
      return !DiskTree().descendants(of: path) { _ in true }.allSatisfy { used.contains(Paths.join(path, $0)) }
    }
  }

  private static func resolve(_ path: String) -> String { Paths.resolved(path) ?? path }

  /// The paths themselves, or the default folder if there are none.
  static func orDefaultFolder(_ paths: [String]) throws(PinwatchError) -> [String] {
    guard paths.isEmpty else { return paths }
    guard Files.exists(defaultFolder) else {
      throw PinwatchError(
        .badInput, "there is no \(defaultFolder)/ folder here, and no other input was named",
        hint: "write a pin-set with `pinwatch init HOST`, or name one")
    }
    return [defaultFolder]
  }

  /// A folder that cannot be listed counts too, so that its error is shown.
  static func defaultFolderHasPinSets() -> Bool {
    Files.isFolder(defaultFolder) && (try? FolderSurvey.survey(defaultFolder, in: DiskTree()))?.holdsNoConfig != true
  }

  /// A folder that fails as a whole is tried file by file.
  private static func splitIfUnreadable(_ path: String) -> [String] {
    guard Files.isFolder(path), (try? load(path)) == nil,
      let survey = try? FolderSurvey.survey(path, in: DiskTree()), !survey.holdsNoConfig
    else { return [path] }
    return survey.appPlists + survey.configFiles
  }

  static func loadNamedFiles(of app: AppConfig) throws(PinwatchError) -> LoadedConfig {
    for waiver in app.waivers where Catalogue.rule(waiver.rule) == nil {
      throw PinwatchError(
        .badInput, "the waiver names no rule: \(waiver.rule.quoted)", at: waiver.location,
        hint: Catalogue.hint(forUnknown: waiver.rule))
    }
    var config = LoadedConfig(app)
    for name in app.privateRoots.uniqued() {
      config.privateRoots += try KeyFile.certificates(at: app.path(of: name))
    }
    config.anchors = try readAnchors(of: app)
    // A source that cannot be read leaves its pin unproven, and stops nothing.
    for name in app.domains.flatMap(\.pins).compactMap(\.source).uniqued() {
      config.sources[name] = Result { () throws(PinwatchError) in try KeyFile(at: app.path(of: name)) }
    }
    return config
  }

  static func readAnchors(of app: AppConfig) throws(PinwatchError) -> [String: [Certificate]] {
    var anchors: [String: [Certificate]] = [:]
    for path in (app.domains.compactMap(\.anchors).flatMap(\.files) + app.anchors.files).uniqued() {
      anchors[path] = try KeyFile.plainCertificates(at: path, holding: app.embeddedFiles[path])
    }
    return anchors
  }

  /// The error for a file that is no config.
  private static func explainWhatIsAt(_ path: String) -> PinwatchError {
    let location = Files.location(of: path)
    // A pipe has been used up by now.
    let canBeReadAgain = Files.head(of: path, count: 1) != nil
    guard canBeReadAgain, let bytes = try? Files.read(path, limit: Limits.keyFileBytes) else {
      return PinwatchError(.badInput, "this is not a config", at: location, hint: ConfigReader.expected)
    }
    if let item = (try? KeyFile(bytes: bytes, name: location.file))?.items.first {
      var hint = "for its pin, run: pinwatch pins \(location.file)"
      if item.certificate != nil { hint += "; to judge it, run: pinwatch check HOST --chain HOST=\(location.file)" }
      return PinwatchError(.badInput, "this is a \(item.kindName), not a config", at: location, hint: hint)
    }
    let isEmpty = bytes.normalisedText.text.trimmed.isEmpty
    return PinwatchError(
      .badInput, isEmpty ? "the file is empty" : "this is not a config", at: location, hint: ConfigReader.expected)
  }
}
