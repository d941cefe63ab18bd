import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchSupport

/// Finds the pins in source code: as configs where host and pins can be worked out, and otherwise as signs.
package struct CodeReader {
  package static let adviceOnUnresolved: String =
    "write the hosts and pins into a pin-set, which `pinwatch init HOST` starts, and check that; `pinwatch scan` lists what was found"

  private static let installers: [String] = ["certificatePinner", "setCertificatePinner", "handleChallenge"]
  private static let trustKitStarters: [String] = [
    "initSharedInstance", "initSharedInstanceWithConfiguration", "initWithConfiguration", "initializeWithConfiguration",
    "initialize", "TrustKit",
  ]

  /// Nil for a file that is read alone, of whose project nothing is known.
  private let project: CodeIndex?
  private var found: Discovery = Discovery()
  /// The places of the strings that are in some config.
  private var consumed: Set<String> = []

  /// For one file that the user named.
  package static func read(_ bytes: [UInt8], language: CodeLanguage, at origin: Location) -> Discovery {
    read([SourceFile(bytes: bytes, language: language, path: origin.file, origin: origin)], in: nil)
  }

  static func read(_ files: [SourceFile], in project: CodeIndex?) -> Discovery {
    var reader = CodeReader(project: project)
    let withConfigs = files.filter { reader.readConfigs(of: $0) }.map(\.path)
    for file in files { reader.readSigns(of: file, hasConfig: withConfigs.contains(file.path)) }
    return reader.found
  }

  /// Returns whether there was one.
  private mutating func readConfigs(of file: SourceFile) -> Bool {
    let evaluator = CodeEvaluator(project: project)
    var calls = PinnerCalls(file: file, evaluator: evaluator, project: project)
    var dictionaries = PinDictionaries(file: file, evaluator: evaluator)
    var policies = PolicyCalls(file: file)
    let configs = (dictionaries.configs().map(Self.rewordUnresolved) + calls.configs() + policies.configs()).map {
      reportIfNeverInstalled($0, of: file)
    }
    for value in calls.consumed + dictionaries.consumed + policies.consumed {
      guard let text = value.text, let place = value.location else { continue }
      consumed.insert(Self.key(of: (Pin(pasted: text)?.description ?? text), at: place))
    }
    // Two configs of one file are told apart by their place.
    found.configs += configs.enumerated().map { index, config in
      let isRepeat = configs[..<index].contains { $0.format == config.format }
      return isRepeat ? config.named(Location(file: file.origin.file, member: "\(index + 1)")) : config
    }
    return !configs.isEmpty
  }

  /// A dictionary is read as a config file, whose reader takes what is unknown for a build setting.
  private static func rewordUnresolved(in original: AppConfig) -> AppConfig {
    var config = original
    config.problems = original.problems.map { problem in
      guard problem.kind == .unresolved else { return problem }
      return ConfigProblem(
        kind: .unresolved, message: "some of these hosts or pins are not known without running the code",
        hint: adviceOnUnresolved, location: problem.location)
    }
    return config
  }

  private static func key(of pin: String, at place: Location) -> String { "\(place) \(pin)" }

  private mutating func readSigns(of file: SourceFile, hasConfig: Bool) {
    let loose = LooseSigns(file: file)
    var signs: [PinSign] = []
    for (position, sign) in loose.values() where !file.isForDebugOnly(at: position) {
      if let pin = sign.pin, consumed.contains(Self.key(of: pin.description, at: sign.location)) { continue }
      var sign = sign
      sign.isUnused = isUnusedConstant(at: position, in: file)
      signs.append(sign)
    }
    // The library's own delegate pins to the app's policy, which is read where it is written.
    let isOwnLibrary = file.path.split(separator: "/").contains(["Sources", PolicyCalls.module[...]])
    if !hasConfig, !isOwnLibrary { signs.append(ifAny: loose.marker) }
    found.signs += signs
  }

  /// Whether the string is, or is in, the value of a constant that no code refers to.
  private func isUnusedConstant(at position: Int, in file: SourceFile) -> Bool {
    let list = file.enclosers[position].flatMap {
      file.has("{", at: $0) ? nil : file.startOfChain(endingAt: file.partner(of: $0))
    }
    return file.isValueOfUnusedName(startingAt: [position, list].compactMap { $0 }, in: project)
  }

  /// A pinner does nothing until a client is given it, and React Native's clients come only from a registered factory.
  private func reportIfNeverInstalled(_ config: AppConfig, of file: SourceFile) -> AppConfig {
    guard let project, !config.domains.isEmpty, !config.problems.contains(where: { $0.kind == .bypassed }) else {
      return config
    }
    func isCalled(_ name: String) -> Bool {
      guard let users = project.files(mentioning: name) else { return true }
      return users.contains { user in
        user.positions(of: name).contains { position in
          ["(", "=", ":"].contains { user.has($0, at: position + 1) } && !user.isForDebugOnly(at: position)
        }
      }
    }
    let reason: String
    switch config.codeMechanism {
    case .okhttp where file.mentions("OkHttpClientFactory") && !isCalled("setOkHttpClientFactory"):
      reason = "no code calls setOkHttpClientFactory with this factory"
    case .okhttp, .ktor:
      guard !Self.installers.contains(where: isCalled) else { return config }
      reason = "no code of a release gives this pinner to a client"
    case .trustkit where file.language == .swift || file.language == .objectiveC:
      guard !Self.trustKitStarters.contains(where: isCalled) else { return config }
      reason = "no code of a release starts TrustKit with this dictionary"
    case .pinwatch:
      guard project.files(mentioning: PolicyCalls.user)?.contains(where: PolicyCalls.mayEnforcePolicy) == false else {
        return config
      }
      reason = "no code of a release gives a policy to Pinning in the mode .enforce"
    default:
      return config
    }
    var marked = config
    marked.problems.append(
      ConfigProblem(
        kind: .bypassed, message: "\(reason), so its pins protect nobody", hint: "install the pinner, or remove it",
        location: config.domains[0].location))
    return marked
  }
}

extension PinSign {
  package var pin: Pin? {
    switch kind {
    case .pin(let pin), .possiblePin(let pin): pin
    case .fingerprint, .code, .bundledFile: nil
    }
  }
}
