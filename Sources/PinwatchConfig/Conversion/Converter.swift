import PinwatchCore
import PinwatchModel
import PinwatchSupport

/// Makes a `Conversion`. To a pin-set it is an import, which keeps the meaning; to any other format it is an export,
/// which keeps what that format can say.
struct Converter {
  private let source: AppConfig
  private let format: ExportFormat
  private let rootName: (Pin) -> String?
  private var warnings: [String] = []
  private var obstacles: [String] = []

  init(source: AppConfig, format: ExportFormat, rootName: @escaping (Pin) -> String?) {
    self.source = source
    self.format = format
    self.rootName = rootName
  }

  mutating func convert() -> Conversion {
    let domains = mergeRepeatedDomains().map(labellingRoots)
    var config: AppConfig
    if let platform = format.platform {
      config = source.replacing(domains: domains.compactMap { export($0, for: platform) })
      config.platforms = [platform]
      // Nothing is excused for having shipped: this goes into a new build.
      config.release?.isShipped = false
      if !format.holdsATSSettings { config.ats = ATSSettings() }
    } else {
      config = source.replacing(domains: domains.compactMap { importDomain($0) })
      config.release = source.release ?? source.bundle
      config.ats = importATSSettings()
    }
    warnOfLostAnchors()
    warnOfLostCT()
    return Conversion(config: config, warnings: warnings, obstacles: obstacles)
  }

  // MARK: Every format

  /// Apple pools entries whose names differ only in letter case. No other format can hold two.
  private mutating func mergeRepeatedDomains() -> [PinnedDomain] {
    let byName = Dictionary(grouping: source.domains, by: \.name)
    return source.domains.uniqued(by: \.name).map { first in
      var merged = first
      for other in byName[first.name, default: []].dropFirst() {
        if other.includeSubdomains != first.includeSubdomains {
          warn(first, "is listed twice; all its pins now reach its subdomains")
        }
        merged.pins += other.pins
        merged.emptyLists += other.emptyLists
        merged.includeSubdomains = merged.includeSubdomains || other.includeSubdomains
        merged.isPinned = merged.isPinned || other.isPinned
        merged.isUnpinnedByAccident = merged.isUnpinnedByAccident && other.isUnpinnedByAccident
      }
      return merged
    }
  }

  private func labellingRoots(in original: PinnedDomain) -> PinnedDomain {
    var domain = original
    for index in domain.pins.indices where domain.pins[index].label == nil {
      domain.pins[index].label = domain.pins[index].pin.flatMap(rootName)
    }
    return domain
  }

  private mutating func warnOfLostAnchors() {
    let hasAnchorFiles = !source.anchors.files.isEmpty || source.domains.contains { $0.anchors?.files.isEmpty == false }
    let lost = "the source's own trust anchors are not carried over"
    if format == .android, hasAnchorFiles || !source.privateRoots.isEmpty {
      warnings.append("\(lost): Android needs them under <trust-anchors>")
    } else if hasAnchorFiles {
      warnings.append("\(lost): in a pin-set, list their files under privateRoots")
    }
  }

  private mutating func warnOfLostCT() {
    guard source.format == .android else { return }
    let settings = [source.android] + source.domains.compactMap(\.android)
    guard settings.contains(where: { $0.firstLevelWithCT(targeting: source.targetLevel) != nil }) else { return }
    warnings.append("the source has Android demand CT, which is not carried over: check the source itself for that")
  }

  private mutating func warn(_ domain: PinnedDomain, _ text: String) { warnings.append("\(domain.name) \(text)") }

  // MARK: Imports

  /// Nil for a domain that is left out.
  private mutating func importDomain(_ original: PinnedDomain) -> PinnedDomain? {
    if original.host == nil, PinnedDomain(name: original.name.trimmed, location: original.location).host != nil {
      warn(original, "is left out: the platform never matches it as it is written")
      return nil
    }
    // Such an entry matters only where it hides a parent's pins.
    if original.isUnpinnedByAccident, original.host.flatMap(source.subdomainEntry) == nil { return nil }
    if original.includeSubdomains, !original.oneLabelPlatforms.isEmpty {
      warn(original, "covers subdomains one label deep on Android, and at any depth here")
    }
    var domain = original
    domain.pins.removeAll { $0.pin == nil }
    let lostCount = original.pins.count - domain.pins.count
    if lostCount > 0 { warn(domain, "loses \(lostCount.counted("value")) that can never match") }
    // A list with nothing good in it blocks every connection, and must not come back as no list at all.
    domain.emptyLists = []
    if source.platforms.contains(.apple), !domain.pins.isEmpty {
      let useless = [original].lists(on: .apple).filter { list in list.entries.allSatisfy { $0.pin == nil } }
      domain.emptyLists = useless.map(\.scope)
    }
    return domain
  }

  /// A pin-set's names are tidied as they are read, which would bring an exception with an untidy name to life.
  private mutating func importATSSettings() -> ATSSettings {
    var kept: [ATSException] = []
    for exception in source.ats.exceptions {
      if Host.canonicalSpelling(of: exception.name.trimmed) == exception.name {
        kept.append(exception)
      } else {
        warnings.append("the ATS exception for \(exception.name.quoted) is left out: the device never matches it")
      }
    }
    return source.ats.replacing(exceptions: kept)
  }

  // MARK: Exports

  /// Nil for a domain that is left out.
  private mutating func export(_ original: PinnedDomain, for platform: Platform) -> PinnedDomain? {
    var domain = original
    if domain.isPinned, !domain.isEnforced, !format.hasReportOnlyPins {
      warn(domain, "is left out: it is report-only, and this format always enforces")
      domain.isPinned = false
      domain.isEnforced = true
      domain.pins = []
    }
    guard domain.isPinned else { return exclusion(for: domain, on: platform) }
    if format == .curl {
      domain.pins = leafPinsForCurl(of: domain)
    } else {
      warnOfChangedMatching(in: domain)
      warnOfChangedPooling(in: domain, on: platform)
    }
    warnOfChangedExpiry(in: domain, on: platform)
    return domain
  }

  /// An unpinned domain is written only to keep a parent's pins from it, and only where the format can do that.
  private mutating func exclusion(for domain: PinnedDomain, on platform: Platform) -> PinnedDomain? {
    guard parent(of: domain, on: platform) != nil else { return nil }
    switch format {
    case .plist, .okhttp:
      warn(domain, "also gets the pins of the domain above it: this format has no exclusions")
      return nil
    case .curl, .pinset:
      return nil
    case .trustkit:
      if domain.includeSubdomains { warn(domain, "is excluded alone: TrustKit pins its subdomains") }
    case .android, .swift:
      break
    }
    var exclusion = domain
    exclusion.isUnpinnedByAccident = false
    return exclusion
  }

  private mutating func leafPinsForCurl(of domain: PinnedDomain) -> [PinEntry] {
    let pins = domain.pins.filter { $0.kind != .ca && $0.pin.flatMap(rootName) == nil }
    if pins.isEmpty {
      obstacles.append("\(domain.name) has only CA pins, and curl compares only the leaf's key")
    } else if pins.count < domain.pins.count {
      warn(domain, "loses its CA pins: curl compares only the leaf's key")
    }
    if pins.contains(where: { $0.kind == .any }) {
      warn(domain, "has pins of kind 'any', which work in curl only if they are leaf keys")
    }
    return pins.map { $0.with(kind: .leaf) }
  }

  /// Apple's lists and its subdomains work differently from those of every other platform.
  private mutating func warnOfChangedMatching(in domain: PinnedDomain) {
    let hasBothKinds = [domain].lists(on: .apple).count > 1
    if format == .plist {
      if domain.pins.contains(where: { $0.kind == .any }) {
        warn(domain, "has pins of kind 'any', written as CA pins: a leaf key will not match")
      }
      if hasBothKinds { warn(domain, "has leaf pins and CA pins: one of each has to match") }
      if domain.includeSubdomains, source.platforms.contains(where: { $0 != .apple }) {
        warn(domain, "covers subdomains at any depth in the source, and only one label deep here")
      }
    } else if source.platforms.contains(.apple) {
      if hasBothKinds { warn(domain, "needs a leaf pin and a CA pin on Apple platforms, and any one pin here") }
      if domain.includeSubdomains {
        warn(domain, "covers subdomains one label deep on Apple platforms, and at any depth here")
      }
    }
  }

  private mutating func warnOfChangedPooling(in domain: PinnedDomain, on platform: Platform) {
    let pools = Self.poolsPinsWithParents(platform)
    guard let parent = parent(of: domain, on: platform),
      source.platforms.contains(where: { Self.poolsPinsWithParents($0) != pools })
    else { return }
    if pools {
      warn(domain, "also gets the pins of \(parent.name) here")
    } else {
      warn(domain, "does not get the pins of \(parent.name) here: the nearest entry wins")
    }
  }

  private mutating func warnOfChangedExpiry(in domain: PinnedDomain, on platform: Platform) {
    guard let expiry = domain.expiry else { return }
    if !platform.hasExpiry {
      warn(domain, "has an expiry date, \(expiry.day.isoDay), but this format has none: its pins hold for good")
    } else if expiry.includesDay {
      warn(domain, "is unpinned from the start of \(expiry.day.isoDay) in this format, not from its end")
    }
  }

  /// The pinned entry above this one that reaches it on the platform.
  private func parent(of domain: PinnedDomain, on platform: Platform) -> PinnedDomain? {
    guard let host = domain.host, let parent = source.subdomainEntry(above: host) else { return nil }
    if platform.coversOneLabelOnly, parent.host != host.ancestors.first { return nil }
    return parent
  }

  private static func poolsPinsWithParents(_ platform: Platform) -> Bool {
    switch platform {
    case .apple, .okhttp: true
    case .android, .trustkit, .pinwatch: false
    }
  }
}

extension ExportFormat {
  fileprivate var holdsATSSettings: Bool {
    switch self {
    case .plist, .trustkit, .pinset: true
    case .android, .okhttp, .swift, .curl: false
    }
  }

  fileprivate var hasReportOnlyPins: Bool {
    switch self {
    case .trustkit, .swift, .pinset: true
    case .plist, .android, .okhttp, .curl: false
    }
  }
}
