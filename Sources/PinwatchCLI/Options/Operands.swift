import PinwatchKit
import PinwatchModel
import PinwatchSupport

/// Tells files from hosts, so that a mistyped file name never becomes a DNS query.
enum Operands {
  private static let fileEndings: Set<String> = [
    "pem", "crt", "cer", "cert", "der", "csr", "req", "key", "spki", "p7b", "p7c", "p8", "p12", "pfx", "jks", "json",
    "jsonc", "plist", "xml", "txt", "log", "yaml", "yml", "ipa", "appex", "xcarchive", "apk", "aab", "xcodeproj",
    "pbxproj", "kt", "kts", "swift", "js", "jsx", "ts", "tsx", "dart", "cs", "jws",
  ]

  /// - Parameter mayBeBundle: Whether `X.app` is more likely an app's bundle than a host.
  static func classify(_ word: String, mayBeBundle: Bool = false) throws(PinwatchError) -> Input {
    let isURL = HostPattern.schemeAndAuthority(of: word).scheme != nil
    if isURL || (endsInPort(word) && !word.contains("/")) { return .host(try Target(word)) }
    if looksLikeFile(word) { return .file(word) }
    if mayBeBundle, word.lowercased().hasSuffix(".app") {
      throw PinwatchError(
        .badInput, "there is no such file", at: Location(file: word),
        hint: "if you meant the host, write https://\(word)")
    }
    return .host(try Target(word))
  }

  static func keyReference(_ word: String) -> KeyReference { looksLikeFile(word) ? .file(word) : .name(word) }

  static func looksLikeFile(_ word: String) -> Bool {
    if word == Files.standardInput || word.contains("/") || Files.exists(word) { return true }
    guard let dot = word.lastIndex(of: ".") else { return false }
    return fileEndings.contains(word[dot...].dropFirst().lowercased())
  }

  private static func endsInPort(_ word: String) -> Bool {
    guard let colon = word.lastIndex(of: ":") else { return false }
    let digits = word[colon...].dropFirst()
    return !digits.isEmpty && digits.allSatisfy(\.isNumber)
  }
}

extension Arguments {
  /// The operands, followed by the hosts of `--hosts-file`.
  /// - Parameter words: The operands, if some have been taken out.
  func inputs(among words: [String]? = nil, mayBeBundle: Bool = false) throws(PinwatchError) -> [Input] {
    var inputs: [Input] = []
    for word in (words ?? operands).uniqued() { inputs.append(try Operands.classify(word, mayBeBundle: mayBeBundle)) }
    for path in all(.hostsFile) { inputs += try HostsFile.read(path).map(Input.host) }
    return inputs
  }

  /// The inputs that `check`, `rehearse` and `monitor` share.
  func checkInputs() throws(PinwatchError) -> CheckInputs { try checkInputs(among: operands) }

  /// The same, and `http://` URLs.
  func checkInputsWithPlainHTTP() throws(PinwatchError) -> CheckInputs {
    var others: [String] = []
    var plainTargets: [Target] = []
    for word in operands {
      if let target = try Target.overPlainHTTP(word) {
        plainTargets.append(target)
      } else {
        others.append(word)
      }
    }
    var inputs = try checkInputs(among: others)
    inputs.plainHTTPTargets = plainTargets
    inputs.fallsBackToProject = true
    return inputs
  }

  private func checkInputs(among words: [String]) throws(PinwatchError) -> CheckInputs {
    var inputs = CheckInputs(try inputs(among: words, mayBeBundle: true))
    inputs.referencePath = self[.against]
    inputs.usesDefaultFolder = true
    return inputs
  }
}
