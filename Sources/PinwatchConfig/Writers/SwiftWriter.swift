import PinwatchCore
import PinwatchModel
import PinwatchSupport

/// Writes the policy that an app builds into `PinwatchClient`. `PolicyCalls` reads it back.
enum SwiftWriter {
  static func file(for config: AppConfig) -> String {
    let domains = config.domains.flatMap(lines(for:))
    let policy = ["static let builtIn = PinningPolicy(domains: ["] + domains.indented(by: "  ") + ["])"]
    return (["import PinwatchClient", "", "extension PinningPolicy {"] + policy.indented(by: "  ") + ["}"]).asFileText
  }

  /// The library throws on a name or a pin that could never match, so those are left out.
  private static func lines(for domain: PinnedDomain) -> [String] {
    guard let host = domain.host else { return [] }
    let name = String(reflecting: host.wireName.description)
    let subject = name + (domain.includeSubdomains ? ", includeSubdomains: true" : "")
    guard domain.isPinned else { return [".unpinned(\(subject)),"] }
    let pins = domain.pins.uniqued(by: \.pin).compactMap { entry in
      entry.pin.map { ".\(entry.kind.rawValue)(\"\($0)\")," + (entry.label.map { "  // \($0.asComment)" } ?? "") }
    }
    let ending = domain.isEnforced ? "])," : "], reportOnly: true),"
    return [".pinned("] + (["\(subject),", "pins: ["] + pins.indented(by: "  ") + [ending]).indented(by: "  ")
  }
}
