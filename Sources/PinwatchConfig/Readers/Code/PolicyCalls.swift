import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchSupport

/// Finds the policies that Swift code builds for `PinwatchClient`, and tells whether it puts them to use.
struct PolicyCalls {
  static let module: String = "PinwatchClient"
  static let type: String = "PinningPolicy"
  /// The class that is given a policy.
  static let user: String = "Pinning"

  private let file: SourceFile
  /// The strings that were taken as pins.
  private(set) var consumed: [CodeValue] = []

  init(file: SourceFile) {
    self.file = file
  }

  /// Whether a release makes a `Pinning` here, in a mode that is or may be `.enforce`.
  static func mayEnforcePolicy(in file: SourceFile) -> Bool {
    file.positions(of: "policy").contains { label in
      let isInitialiser = file.has("init", at: label - 2) && file.has(".", at: label - 3)
      guard isInitialiser || file.has(user, at: label - 2), let call = file.call(openingAt: label - 1),
        !file.isForDebugOnly(at: label)
      else { return false }
      let mode = call["mode"].map { file.tokens[$0].map(\.text).joined() }
      return mode != ".off" && mode != ".report"
    }
  }

  /// One for each policy that a release may have.
  mutating func configs() -> [AppConfig] {
    guard file.language == .swift else { return [] }
    let labels = file.positions(of: "domains").filter { label in
      file.has("(", at: label - 1) && file.has(":", at: label + 1) && makesPolicy(withLabelAt: label)
        && !file.isForDebugOnly(at: label)
    }
    return labels.map { label in
      var reader = PolicyReader(file: file)
      let config = reader.readPolicy(openingAt: label - 1)
      consumed += reader.consumed
      return config
    }
  }

  /// Swift lets the type's name be left out, and other libraries have types of that name.
  private func makesPolicy(withLabelAt label: Int) -> Bool {
    let callee = label - 2
    let importsModule = file.mentions(Self.module)
    guard importsModule || file.mentions(Self.type) else { return false }
    // A declaration has the same label.
    guard !file.has("func", at: callee - 1), !file.has("init", at: callee) || file.has(".", at: callee - 1) else {
      return false
    }
    if startsWithPinnedDomain(at: label + 2) { return true }
    guard importsModule else { return false }
    guard file.has("init", at: callee) || file.has("Self", at: callee) else { return file.has(Self.type, at: callee) }
    // As in `PinningPolicy.init(`, `: PinningPolicy = .init(` and `policy: .init(`.
    return file.owner(of: label) == Self.type || file.has(Self.type, at: callee - 2)
      || file.has(Self.type, at: callee - 3) || file.has("policy", at: callee - 3)
  }

  private func startsWithPinnedDomain(at list: Int) -> Bool {
    file.has("[", at: list) && file.has(".", at: list + 1)
      && ["pinned", "unpinned"].contains { file.has($0, at: list + 2) } && file.has("(", at: list + 3)
  }
}
