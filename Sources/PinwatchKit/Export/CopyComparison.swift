import PinwatchConfig
import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchRules
import PinwatchSupport

/// `--verify`: compares a file that holds a copy of the pins with their export.
struct CopyComparison {
  private let export: Export

  init(with export: Export) {
    self.export = export
  }

  /// The problems that keep a platform from acting on a file as it is written.
  static func disablingProblems(of copy: AppConfig) -> [ConfigProblem] {
    copy.problems.filter { [.fatal, .unresolved, .notReferenced, .ignoredKey].contains($0.kind) }
  }

  /// What stands for a file that has nothing for the export's platform.
  func emptyCopy(at location: Location) -> LoadedConfig {
    let format = export.format.editedFormat ?? (export.format == .swift ? .pinnerCalls : .pinSet)
    return LoadedConfig(AppConfig(origin: location, format: format, platforms: export.config.platforms, domains: []))
  }

  /// Adds what the comparison finds to a report.
  func compare(_ path: String, into report: inout CheckReport) throws(PinwatchError) {
    let location = Files.location(of: path)
    var findings: [Finding]
    let apps: [AppConfig]
    if export.format == .curl {
      let script = CurlReader(try readText(at: path))
      findings = export.policy.apply(to: CurlComparison(of: location, with: export.config).findings(for: script))
      apps = [AppConfig(origin: location, domains: export.config.domains)]
    } else {
      let copies = try readCopies(at: path)
      findings = copies.flatMap { verify($0, among: copies) }.uniqued()
      apps = copies.map(\.app)
      let refused = copies.filter { ConfigJudge(config: $0, context: export.context.judging).judge().isRefused }
      report.refusedConfigs += refused.map(\.app.file)
    }
    if Status(of: findings) == .pass { findings.append(ifAny: checkSomethingWasCompared(in: apps, at: location)) }
    report.findings += findings
    report.configs += apps.map(KeyReporter(roots: export.context.roots).report)
  }

  /// How a config differs from the source, after skips and waivers.
  /// - Parameter others: The configs that were read with it.
  func differences(of copy: LoadedConfig, among others: [LoadedConfig]) -> [Finding] {
    var source = export.source.config
    if export.format == .pinset, copy.app.format == .pinSet { source.app = export.config }
    let siblings = others.map(\.app).filter { $0.file == copy.app.file && $0.format != copy.app.format }
    let findings = copy.app.platforms.flatMap { platform in
      OutOfSyncRules.compare(copy, with: source, on: platform, siblings: siblings, roots: export.context.roots)
    }
    return export.policy.apply(to: findings.uniqued())
  }

  /// In an app, every part that pins anything is a copy.
  private func readCopies(at path: String) throws(PinwatchError) -> [LoadedConfig] {
    let location = Files.location(of: path)
    if export.format == .okhttp || export.format == .swift {
      let language = export.format == .swift ? .swift : CodeLanguage(ofFile: Paths.name(of: path)) ?? .kotlin
      let found = CodeReader.read(try Files.read(path, limit: Limits.sourceFileBytes), language: language, at: location)
      // A pin that is declared and never added is one that the copy lacks, so only the configs count.
      let own = found.configs.filter { ($0.codeMechanism == .pinwatch) == (export.format == .swift) }
      let copies = own.map(LoadedConfig.init)
      return copies.isEmpty ? [emptyCopy(at: location)] : copies
    }
    let copies = try ConfigLoader.read([path], options: export.context.options.project).configs.filter {
      !$0.app.isEmbedded || !$0.app.domains.isEmpty
    }
    try refuseOtherPropertyList(at: path)
    let isForThePlatform = copies.contains { $0.app.platforms.contains(where: export.config.platforms.contains) }
    return export.format == .pinset || isForThePlatform ? copies : [emptyCopy(at: location)]
  }

  private func refuseOtherPropertyList(at path: String) throws(PinwatchError) {
    // A pipe has been used up by now, and an archive can be larger than any config.
    guard Files.head(of: path, count: 1) != nil, let bytes = try? Files.read(path, limit: Limits.configBytes),
      let purpose = PlistPurpose(of: bytes, at: path), purpose != .unrecognised,
      let refusal = purpose.refusal(at: Location(file: path))
    else { return }
    throw refusal
  }

  private func verify(_ copy: LoadedConfig, among copies: [LoadedConfig]) -> [Finding] {
    // Pins that are the same are no use in a file that the platform does not act on.
    let problems = Self.disablingProblems(of: copy.app).map {
      ConfigProblemRules.report($0).attributed(to: ConfigName(file: copy.app.file))
    }
    let findings = export.policy.apply(to: problems)
    return Status(of: findings) == .pass ? findings + differences(of: copy, among: copies) : findings
  }

  private func checkSomethingWasCompared(in copies: [AppConfig], at location: Location) -> Finding? {
    let source = export.source.config.app
    if copies.allSatisfy({ export.source.isAt($0.origin.file) && $0.origin.member == source.origin.member }) {
      return OutOfSyncRules.reportNothingCompared(
        in: copies.first?.origin ?? location, because: "this is the source itself",
        hint: "give --verify a copy, such as the app's Info.plist")
    }
    guard source.namedHosts.isEmpty else { return nil }
    return OutOfSyncRules.reportNothingCompared(
      in: copies.first?.origin ?? location, because: "\(source.file) names no host",
      hint: "export from the file that has the pins")
  }

  private func readText(at path: String) throws(PinwatchError) -> String {
    try Files.read(path, limit: Limits.configBytes).normalisedText.text
  }
}
