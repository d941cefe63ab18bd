import PinwatchSupport

/// What the command line and the environment say, as text. No message repeats a value, since one may be a secret.
struct SettingValues {
  private var values: [String: [String]] = [:]
  /// The flag or the variable from which each value came.
  private var sources: [String: String] = [:]

  init(words: [String], environment: [String: String]) throws(PinwatchError) {
    var rest = words[...]
    while let word = rest.popFirst() { try readFlag(word, followedBy: &rest) }
    for (name, text) in environment where name.hasPrefix(Setting.variablePrefix) && !text.isEmpty {
      guard let setting = Setting.all.first(where: { $0.variable == name }), values[setting.flag] == nil else {
        continue
      }
      values[setting.flag] = setting.isRepeatable ? text.split(separator: ",").map(\.trimmed) : [text.trimmed]
      sources[setting.flag] = name
    }
  }

  /// Variables with our prefix that are no setting. Kubernetes makes some for a service named pinwatch-server.
  static func strayVariables(in environment: [String: String]) -> [String] {
    let ofKubernetes = ["PORT", "SERVICE_"].map { Setting.variablePrefix + $0 }
    return environment.keys.sorted().filter { name in
      name.hasPrefix(Setting.variablePrefix) && !ofKubernetes.contains(where: name.hasPrefix)
        && !Setting.all.contains { $0.variable == name }
    }
  }

  subscript(setting: Setting) -> String? { values[setting.flag]?.last }

  /// - Parameter expected: Completes the hint "give …" for a value that `parse` refuses.
  func all<Value>(_ setting: Setting, expecting expected: String, _ parse: (String) -> Value?) throws(PinwatchError)
    -> [Value]
  {
    try (values[setting.flag] ?? []).map { text throws(PinwatchError) in
      guard let value = parse(text) else {
        throw PinwatchError(
          .misuse, "\(sources[setting.flag] ?? setting.flag) has a value that it cannot take", hint: "give \(expected)")
      }
      return value
    }
  }

  func all(_ setting: Setting) -> [String] { values[setting.flag] ?? [] }

  func value<Value>(_ setting: Setting, expecting expected: String, _ parse: (String) -> Value?) throws(PinwatchError)
    -> Value?
  {
    try all(setting, expecting: expected, parse).last
  }

  func number(_ setting: Setting, in range: ClosedRange<Int>) throws(PinwatchError) -> Int? {
    try value(setting, expecting: "a whole number from \(range.lowerBound) to \(range.upperBound)") { text in
      Int(text).flatMap { range.contains($0) ? $0 : nil }
    }
  }

  func choice<Choice: RawRepresentable<String>>(_ setting: Setting, from choices: [Choice]) throws(PinwatchError)
    -> Choice?
  {
    try value(setting, expecting: choices.map(\.rawValue).listed("or")) { Choice(rawValue: $0.lowercased()) }
  }

  private mutating func readFlag(_ word: String, followedBy rest: inout ArraySlice<String>) throws(PinwatchError) {
    let parts = word.splitOnce(at: "=")
    let flag = parts?.before ?? word
    guard let setting = Setting.all.first(where: { $0.flag == flag }) else {
      throw PinwatchError(
        .misuse, flag.hasPrefix("-") ? "unknown option \(flag.quoted)" : "a value has no option before it",
        hint: flag.suggestion(from: Setting.all.map(\.flag)) ?? "see: pinwatch-server --help")
    }
    guard let value = parts?.after ?? rest.popFirst(), !value.isEmpty, !value.hasPrefix("--") else {
      throw PinwatchError(.misuse, "\(flag) needs a value", hint: "write \(flag) \(setting.placeholder)")
    }
    guard setting.isRepeatable || values[flag] == nil else {
      throw PinwatchError(.misuse, "\(flag) is given twice", hint: "give it once")
    }
    values[flag, default: []].append(value)
  }
}
