import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchSupport

/// Reads one `PinningPolicy(domains: […])` as the library does. Only literals count: anything else is unresolved.
struct PolicyReader {
  private static let advice: String =
    "keep the pins in a pin-set, and write this file with: pinwatch export PINSET --to swift"

  private let file: SourceFile
  private let log: ProblemLog = ProblemLog()
  private var domains: [PinnedDomain] = []
  private var names: Set<HostName> = []
  private var hasUnknownDomains: Bool = false
  /// The strings that were taken as pins.
  private(set) var consumed: [CodeValue] = []

  init(file: SourceFile) {
    self.file = file
  }

  /// - Parameter opening: The position of the call's parenthesis.
  mutating func readPolicy(openingAt opening: Int) -> AppConfig {
    if file.uncertainBranch(around: opening + 1) != nil {
      reportUnknownDomains("whether the app has this policy depends on a condition", at: opening)
    }
    if let call = file.call(openingAt: opening), call.arguments.count == 1, !file.has(".", at: file.after(opening)),
      let items = call["domains"].flatMap(file.literalList)
    {
      for item in items { readDomain(item) }
    } else {
      reportUnknownDomains("the policy's domains are not known without running the code", at: opening)
    }
    var config = AppConfig(origin: file.origin, format: .pinnerCalls, platforms: [.pinwatch], domains: domains)
    config.codeMechanism = .pinwatch
    config.hasUnknownDomains = hasUnknownDomains
    config.problems = log.problems
    return config
  }

  private mutating func readDomain(_ item: Range<Int>) {
    guard let call = file.call(in: item, onType: [PolicyCalls.module, PolicyCalls.type, "Domain"]), Self.isDomain(call),
      let nameTokens = call[""], let text = file.literalText(in: nameTokens),
      let includesSubdomains = file.literalFlag(in: call["includeSubdomains"])
    else {
      return reportUnknownDomains(
        "which hosts this entry covers is not known without running the code", at: item.lowerBound)
    }
    let place = file.location(of: nameTokens.lowerBound)
    let name = HostName(normalising: text)
    var domain = PinnedDomain(literal: name?.description ?? text, location: place)
    domain.includeSubdomains = includesSubdomains
    domain.isPinned = call["pins"] != nil
    if let list = call["pins"] { readPins(in: list, into: &domain) }
    if let isReportOnly = file.literalFlag(in: call["reportOnly"]) {
      domain.isEnforced = !isReportOnly
    } else {
      reportUnknown("reportOnly", of: &domain, at: place)
    }

    guard let name else {
      return reportThrow(
        "\(text.quoted) is not a host name", at: place, hint: "write it in ASCII, with no scheme, port or wildcard")
    }
    guard names.insert(name).inserted else {
      return reportThrow("\(name) is listed twice", at: place, hint: "put all its pins in one entry")
    }
    domains.append(domain)
  }

  private static func isDomain(_ call: SwiftCall) -> Bool {
    switch call.name {
    case "pinned": call.fits(["", "includeSubdomains", "pins", "reportOnly"], requiring: ["", "pins"])
    case "unpinned": call.fits(["", "includeSubdomains"], requiring: [""])
    default: false
    }
  }

  private mutating func readPins(in list: Range<Int>, into domain: inout PinnedDomain) {
    guard let items = file.literalList(in: list) else {
      return reportUnknown("the list of pins", of: &domain, at: file.location(of: list.lowerBound))
    }
    if items.isEmpty {
      reportThrow("\(domain.name.quoted) has no pins", at: domain.location, hint: "give it some, or use .unpinned")
    }
    for item in items {
      guard let call = file.call(in: item, onType: [PolicyCalls.module, PolicyCalls.type, "Key"]),
        let kind = PinKind(rawValue: call.name), call.arguments.count == 1, let value = call[""],
        let text = file.literalText(in: value)
      else {
        reportUnknown("a pin", of: &domain, at: file.location(of: item.lowerBound))
        continue
      }
      let place = file.location(of: value.lowerBound)
      let entry = PinEntry(text: text, pin: Pin(base64: text), kind: kind, location: place)
      if entry.pin == nil {
        reportThrow("\(text.quoted) is not a pin", at: place, hint: "write 44 characters of base64, with no prefix")
      }
      domain.pins.append(entry)
      consumed.append(.text(text, place))
    }
  }

  private func reportUnknown(_ part: String, of domain: inout PinnedDomain, at place: Location) {
    domain.isUnresolved = true
    log.add(.unresolved, "\(part) for \(domain.name.quoted) is not a literal", at: place, hint: Self.advice)
  }

  /// The nearest entry wins, so one that cannot be read may take the place of any other.
  private mutating func reportUnknownDomains(_ message: String, at position: Int) {
    hasUnknownDomains = true
    log.add(.unresolved, message, at: file.location(of: position), hint: Self.advice)
  }

  private func reportThrow(_ reason: String, at place: Location, hint: String) {
    log.add(.fatal, "PinwatchClient throws on this policy: \(reason)", at: place, hint: hint)
  }
}
