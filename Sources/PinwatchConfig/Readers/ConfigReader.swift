import PinwatchFormats
import PinwatchModel
import PinwatchSupport

/// Finds the configs that a path stands for, whether it is a file, an app, an archive or a folder, and reads them.
package struct ConfigReader {
  package static let expected: String =
    "give a repository, a pin-set, a signed update, an Info.plist, a built app, Android's network security config, or code"

  private static let archiveBudget: ZipArchive.Budget = ZipArchive.Budget(
    bytes: Limits.configBytes,
    message: "the archive's property lists inflate past the limit of \(Limits.configBytes.asByteSize)")
  /// Any of these at the top makes a folder a project, whatever pin-sets lie beside them.
  private static let projectMarkers: Set<String> = [
    "package.json", "pubspec.yaml", "Package.swift", "project.yml", "Project.swift", "config.xml", "src", "app",
    "android", "ios", AndroidManifest.fileName,
  ]

  private let tree: any FileTree
  private let options: ProjectOptions

  package init(tree: any FileTree, options: ProjectOptions = ProjectOptions()) {
    self.tree = tree
    self.options = options
  }

  /// Nil for a file that is no config at all.
  package func configs(at path: String) throws(PinwatchError) -> [AppConfig]? { try discover(at: path)?.configs }

  /// The same, with the signs of pinning that no config accounts for.
  package func discover(at path: String) throws(PinwatchError) -> Discovery? {
    if tree.isFolder(path) { return try read(folder: path) }
    if tree.head(of: path, count: ZipArchive.signature.count) == ZipArchive.signature { return try read(archive: path) }
    if [".apk", ".aab"].contains(where: path.lowercased().hasSuffix), tree.exists(path) {
      throw PinwatchError(
        .badInput, "this is not a zip file, as every built app is", at: tree.location(of: path),
        hint: "build or copy it again")
    }
    if Paths.name(of: path) == XcodeProject.fileName { return try readXcodeProject(at: path) }
    let file = try ConfigFile.read(path, in: tree)
    // Code goes by its name, and can begin like JSON or a property list.
    if let language = CodeLanguage(ofFile: Paths.name(of: path)) { return try read(code: file, in: language) }
    switch file.kind {
    case .androidManifest:
      return try readAndroidApp(withManifest: file)
    case .networkSecurityConfig:
      return Discovery(configs: try configs(inAndroidConfig: file))
    case .propertyList:
      return try configs(inPlist: file).map(Discovery.init(configs:))
    case .json where Paths.name(of: path) == "app.json":
      if let dynamic = try readDynamicExpoConfig(beside: path) { return dynamic }
      return try file.configs().map(Discovery.init(configs:))
    case .json where isForReactNativeLibrary(file):
      return try read(code: file, in: .javaScript)
    case .json, .cordova, .update, nil:
      return try file.configs().map(Discovery.init(configs:))
    }
  }

  /// Such a file has `domains`, as a pin-set has, and writes its pins as OkHttp does.
  private func isForReactNativeLibrary(_ file: ConfigFile) -> Bool {
    let bytes = file.bytes
    let isOtherConfig = ["kind", "version", "expo", "slug", "ios"].contains { bytes.holds("\"\($0)\"") }
    return bytes.holds(#""sha256Keys""#) || (bytes.holds(#""domains""#) && bytes.holds(#""sha256/"#) && !isOtherConfig)
  }

  // MARK: Folders

  private func read(folder: String) throws(PinwatchError) -> Discovery {
    let name = tree.realName(ofFolder: folder)
    if name.hasSuffix(".xcodeproj") { return try readXcodeProject(at: Paths.join(folder, XcodeProject.fileName)) }
    let isBundle = [".app", ".appex", ".xcarchive"].contains(where: name.hasSuffix)
    guard isBundle || name == "Pins" || !isProject(folder) else { return try read(project: folder) }

    let survey = try FolderSurvey.survey(folder, in: tree)
    guard !survey.holdsNoConfig else { return try read(project: folder) }
    var found = Discovery(configs: try configs(ofApp: survey.appPlists, in: tree))
    found.omissions = survey.omissions
    for path in survey.configFiles {
      found.configs += try Self.required(configs(at: path), at: tree.location(of: path))
    }
    return found
  }

  /// False for a folder of pin-sets or other loose configs, in which a subfolder is only named.
  private func isProject(_ folder: String) -> Bool {
    let names = tree.names(in: folder).filter { !$0.hasPrefix(".") }
    let hasMarker = names.contains { name in
      Self.projectMarkers.contains(name) || name.hasSuffix(".xcodeproj") || name.hasSuffix(".sln")
        || name.contains(".gradle")
    }
    guard !hasMarker else { return true }
    let hasCode = names.contains { CodeLanguage(ofFile: $0) != nil }
    guard let survey = try? FolderSurvey.survey(folder, in: tree) else { return hasCode }
    // A script beside pin-sets does not make them a project.
    guard !hasCode else {
      return !survey.configFiles.contains { path in
        (try? AppConfig(bytes: tree.read(path, limit: Limits.configBytes), file: path)) != nil
      }
    }
    guard survey.appPlists.isEmpty, names.contains(where: { tree.isFolder(Paths.join(folder, $0)) }) else {
      return false
    }
    return !survey.configFiles.contains { path in
      guard !path.hasSuffix("app.json"), let head = tree.head(of: path, count: 4 << 10) else { return false }
      return FolderSurvey.holdsConfig(path, startingWith: head, in: tree)
    }
  }

  private func read(project folder: String) throws(PinwatchError) -> Discovery {
    try ProjectReader.read(
      folder.count > 1 && folder.hasSuffix("/") ? String(folder.dropLast()) : folder, in: tree, options: options)
  }

  package static func holdsNothing(_ folder: String, in tree: any FileTree) -> PinwatchError {
    guard folder != "." || tree.exists("Pins") else {
      return PinwatchError(
        .badInput, "there is no Pins/ folder here, and no pin-set, app or Android module",
        hint: "write a pin-set with `pinwatch init HOST`, or name one")
    }
    return PinwatchError(
      .badInput, "the folder holds no pin-set, app or Android module", at: tree.location(of: folder),
      hint: "write a pin-set with: pinwatch init HOST -o \(Paths.join(folder, "pins.json"))")
  }

  // MARK: Built apps

  private func read(archive path: String) throws(PinwatchError) -> Discovery {
    let whole = try tree.openArchive(at: path, budget: .wholeApp)
    if var android = BuiltAndroidApp(whole) { return try android.read(options: options) }
    let archive = try tree.openArchive(at: path, budget: Self.archiveBudget)
    let plists = AppBundle.plists(below: ".", in: archive)
    guard let outermost = plists.first, !outermost.contains(".appex/") else {
      let holdsAPKs = archive.paths.contains { $0.hasSuffix(".apk") }
      throw PinwatchError(
        .badInput, "the archive holds no app: no Payload/NAME.app/Info.plist, and no AndroidManifest.xml at its top",
        at: tree.location(of: path), hint: holdsAPKs ? "unzip it, and give the base APK" : Self.expected)
    }
    var found = Discovery(configs: try configs(ofApp: plists, in: archive))
    // An app whose Info.plist pins nothing may pin in code.
    if options.searchesEveryProgram || found.configs.allSatisfy(\.domains.isEmpty) {
      let search = ProgramSearch(archive: whole, system: .ios, options: options)
      found.signs = try search.signs(inPrograms: search.applePrograms)
    }
    return found
  }

  /// - Parameter plists: The app's own, and then those of what it embeds.
  private func configs(ofApp plists: [String], in container: any FileTree) throws(PinwatchError) -> [AppConfig] {
    var all: [AppConfig] = []
    for path in plists {
      let origin = container.location(of: path)
      let bytes = try container.read(path, limit: Limits.configBytes)
      // A path that a config keeps is opened in this reader's tree, so it must never be a name from inside an archive.
      let file = ConfigFile(bytes: bytes, origin: origin, path: origin.file, in: tree)
      for var config in try Self.required(file.configs(), at: origin) {
        config.isEmbedded = path != plists.first
        all.append(config)
      }
    }
    return all
  }

  // MARK: Files of a project

  private func readXcodeProject(at path: String) throws(PinwatchError) -> Discovery {
    let found = try XcodeProject(at: path, in: tree).discover(options: options, in: tree)
    guard !found.configs.isEmpty else {
      throw PinwatchError(
        .badInput, "the project has no target that is an app or an extension", at: tree.location(of: path),
        hint: "name the app's own project")
    }
    return found
  }

  /// Build settings come from `--xcconfig`, and from a project nearby that names the file.
  private func configs(inPlist file: ConfigFile) throws(PinwatchError) -> [AppConfig]? {
    let plain = try file.configs()
    guard plain?.contains(where: { $0.problems.contains { $0.kind == .unresolved } }) == true else { return plain }
    let folders = sequence(first: Paths.folder(of: file.path), next: Paths.parent(of:)).prefix(4)
    for project in folders.flatMap({ folder in
      tree.names(in: folder).filter { $0.hasSuffix(".xcodeproj") }.map { Paths.join(folder, $0) }
    }) {
      let all = try? readXcodeProject(at: Paths.join(project, XcodeProject.fileName)).configs
      let own = all?.filter {
        Paths.resolved($0.origin.file) == Paths.resolved(file.path) && Paths.resolved(file.path) != nil
      }
      if let own, !own.isEmpty { return own }
    }
    guard !options.xcconfigs.isEmpty else { return plain }
    var built = file
    built.settings = options.xcconfigs.reduce(into: BuildSettings(configuration: "Release")) {
      $0.add(xcconfig: $1, in: tree)
    }
    return try built.configs()
  }

  private func readAndroidApp(withManifest file: ConfigFile) throws(PinwatchError) -> Discovery {
    let folder = AndroidModule.folder(ofSourceSet: Paths.folder(of: file.path), in: tree)
    let module = try AndroidModule(at: folder, in: tree, withManifest: file)
    guard !module.manifests.isEmpty || !module.unparsed.isEmpty else {
      throw PinwatchError(
        .badInput, "this manifest is for tests, and is in no release", at: file.origin, hint: "name the one in src/main"
      )
    }
    try AndroidModule.require(options.variants, among: [module])
    var found = try AndroidAppReader(app: module, tree: tree).read(variants: options.variants)
    found.apps = []
    return found
  }

  private func configs(inAndroidConfig file: ConfigFile) throws(PinwatchError) -> [AppConfig] {
    let xmlFolder = Paths.folder(of: file.path)
    guard ResourceLevels.level(ofFolder: tree.realName(ofFolder: xmlFolder)) != nil else {
      return try Self.required(file.configs(), at: file.origin)
    }
    let folder = AndroidModule.folder(ofSourceSet: Paths.parent(of: Paths.parent(of: xmlFolder)), in: tree)
    return try AndroidAppReader(app: AndroidModule(at: folder, in: tree), tree: tree).read(configAt: file.path)
  }

  private func readDynamicExpoConfig(beside path: String) throws(PinwatchError) -> Discovery? {
    let paths = DynamicExpoConfig.fileNames.map { Paths.join(Paths.folder(of: path), $0) }
    guard let dynamic = paths.first(where: tree.exists) else { return nil }
    return try discover(at: dynamic)
  }

  private func read(code file: ConfigFile, in language: CodeLanguage) throws(PinwatchError) -> Discovery {
    guard file.bytes.count <= Limits.sourceFileBytes else {
      throw SyntaxFailure.overLimit(
        "the file is larger than the limit of \(Limits.sourceFileBytes.asByteSize) for code"
      ).error(at: file.origin)
    }
    if DynamicExpoConfig.fileNames.contains(Paths.name(of: file.path)) {
      let source = SourceFile(bytes: file.bytes, language: language, path: file.path, origin: file.origin)
      return Discovery(configs: DynamicExpoConfig.configs(in: source, project: nil, tree: tree))
    }
    return CodeReader.read(file.bytes, language: language, at: file.origin)
  }

  private static func required(_ configs: [AppConfig]?, at location: Location) throws(PinwatchError) -> [AppConfig] {
    if let configs { return configs }
    throw PinwatchError(.badInput, "the file is empty, or is not a config", at: location, hint: expected)
  }
}

/// The same, for the paths that a user types.
extension ConfigReader {
  package static func configs(at path: String) throws(PinwatchError) -> [AppConfig]? {
    try ConfigReader(tree: DiskTree()).configs(at: path)
  }

  /// The configs that the file at `origin` would hold if it had these bytes.
  package static func configs(in bytes: [UInt8], at origin: Location) throws(PinwatchError) -> [AppConfig]? {
    try ConfigFile(bytes: bytes, origin: origin, path: origin.file, in: DiskTree()).configs()
  }
}
