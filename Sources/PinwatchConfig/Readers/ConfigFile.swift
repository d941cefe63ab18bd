import PinwatchFormats
import PinwatchSupport

/// The bytes of one file, which it hands to the reader for their kind.
struct ConfigFile {
  let bytes: [UInt8]
  /// Nil for a file that is no config at all.
  let kind: ConfigFileKind?
  let origin: Location
  /// With `path`, where to look for the files that this one refers to.
  let tree: any FileTree
  let path: String
  /// For an Info.plist, the build settings to put into it.
  var settings: BuildSettings?
  /// For Android's config, where its `@raw` resources are, from the folder that overrides all others.
  var resourceFolders: [String]?

  init(bytes: [UInt8], origin: Location, path: String, in tree: any FileTree) {
    self.bytes = bytes
    kind = ConfigFileKind(recognising: bytes)
    self.origin = origin
    self.tree = tree
    self.path = path
  }

  static func read(_ path: String, in tree: any FileTree) throws(PinwatchError) -> ConfigFile {
    let bytes = try tree.read(path, limit: Limits.configBytes)
    return ConfigFile(bytes: bytes, origin: tree.location(of: path), path: path, in: tree)
  }

  /// The configs that the file itself holds. Nil if it is no config.
  func configs() throws(PinwatchError) -> [AppConfig]? {
    guard let configs = try parse() else { return nil }
    // Android's domains can share one list, so that a small file can stand for any number of pins.
    let pinCount = configs.flatMap(\.domains).reduce(0) { $0 + $1.pins.count }
    guard pinCount <= Limits.pins else {
      throw SyntaxFailure.overLimit("its domains have more than the limit of \(Limits.pins) pins in all").error(
        at: origin)
    }
    return configs
  }

  /// What stands for a platform's own file that cannot be parsed. One that the platform would refuse is a finding. One
  /// that passes our limits is only unread, and is thrown.
  func unparsedConfig(_ failure: SyntaxFailure, format: ConfigFormat) throws(PinwatchError) -> AppConfig {
    switch failure {
    case .overLimit:
      throw failure.error(at: origin)
    case .malformed(let reason, let line):
      let problem = ConfigProblem(
        kind: .fatal, message: "the platform cannot read this file: \(reason)", hint: "mend or restore it",
        location: origin.at(line: line))
      var config = AppConfig(origin: origin, format: format, domains: [])
      config.syntaxError = failure.error(at: origin)
      config.problems = [problem]
      return config
    }
  }

  private func parse() throws(PinwatchError) -> [AppConfig]? {
    switch kind {
    case .propertyList(let form): try parsePropertyList(form)
    case .networkSecurityConfig: [try parseNetworkSecurityConfig()]
    case .json: try parseJSON()
    case .cordova: try CordovaReader.configs(in: self)
    case .update: [UpdateReader.config(in: bytes, at: origin)]
    case .androidManifest, nil: nil
    }
  }

  private func parsePropertyList(_ form: PropertyList) throws(PinwatchError) -> [AppConfig]? {
    do {
      switch try readPropertyList(form) {
      case .settled(let root):
        return root.members == nil ? nil : InfoPlistReader.configs(in: settings?.expand(root) ?? root, at: origin)
      case .dependsOnPreprocessor(let cause, let line):
        return [unbuiltConfig(form, dependingOn: cause, line: line)]
      }
    } catch {
      return [try unparsedConfig(error, format: .infoPlist)]
    }
  }

  private func readPropertyList(_ form: PropertyList) throws(SyntaxFailure) -> InfoPlistSource.Reading {
    if AppBundle.belongsToProcess(origin.member ?? origin.file), XMLPlistReader.isSnippet(bytes) {
      throw .malformed("it is a snippet, and not a whole property list", line: nil)
    }
    return try InfoPlistSource.read(bytes, as: form)
  }

  /// What stands for an Info.plist of which any part of the pins or ATS settings may differ in the built app.
  private func unbuiltConfig(_ form: PropertyList, dependingOn cause: String, line: Int?) -> AppConfig {
    let problem = ConfigProblem(
      kind: .unresolved, message: "the pins and ATS settings are not known until the preprocessor has run on \(cause)",
      hint: "check the built app instead, or write them out with no directive or macro", location: origin.at(line: line)
    )
    let domains = InfoPlistSource.possibleDomains(in: bytes, as: form, at: origin)
    var config = AppConfig(origin: origin, format: .infoPlist, domains: domains)
    config.syntaxError = PinwatchError(.badInput, problem.message, at: problem.location, hint: problem.hint)
    config.problems = [problem]
    return config
  }

  private func parseNetworkSecurityConfig() throws(PinwatchError) -> AppConfig {
    do {
      return AndroidReader.config(in: try XMLFile.parse(bytes).root, at: origin, findAnchor: path(ofRawResource:))
    } catch {
      return try unparsedConfig(error, format: .android)
    }
  }

  /// Without a module, it looks in the config's own source set, and then in `main`, which every other is merged with.
  private func path(ofRawResource resource: String) -> String? {
    guard resource.hasPrefix("@raw/") else { return nil }
    let name = resource.dropFirst("@raw/".count)
    let own = Paths.parent(of: Paths.folder(of: path))
    let main = Paths.join(Paths.parent(of: Paths.parent(of: own)), "main/res")
    return (resourceFolders ?? [own, main]).lazy.compactMap { resources in
      try? tree.files(in: Paths.join(resources, "raw")) { file in file.prefix { $0 != "." } == name }.first
    }.first
  }

  private func parseJSON() throws(PinwatchError) -> [AppConfig] {
    let root = try JSONReader.read(bytes, file: origin.file)
    if let app = ExpoReader.app(in: root) { return ExpoReader.configs(in: app, at: origin) }
    return [try PinSetReader.config(in: root, file: origin.file)]
  }
}
