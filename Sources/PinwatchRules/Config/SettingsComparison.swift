import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

/// Compares what a copy and its source do for the source's hosts, besides matching pins.
struct SettingsComparison {
  /// One setting, in words that complete "the host has…".
  struct Difference {
    let wanted: String
    let found: String
    /// What to change in the copy.
    let fix: String
  }

  /// A host's roots by their keys, since two files name one root differently.
  private struct Trust: Equatable {
    var usesSystem: Bool
    var usesUser: Bool
    var ownRoots: Set<Pin>

    init(of config: LoadedConfig, for host: Host) {
      let anchors = config.app.anchors(for: host)
      usesSystem = anchors.usesSystem
      usesUser = anchors.usesUser
      // Under `--against` an app's own file is lent private roots, which the device does not have.
      let certificates =
        config.app.format == .pinSet ? config.privateRoots : anchors.files.flatMap { config.anchors[$0] ?? [] }
      ownRoots = Set(certificates.map(\.pin))
    }

    var description: String {
      var parts = ownRoots.map { "the root \($0)" }.sorted()
      if usesUser { parts.insert("the roots that users install", at: 0) }
      if usesSystem { parts.insert("the system's roots", at: 0) }
      return parts.isEmpty ? "no trust anchors" : "\(parts.listed()) as trust anchors"
    }
  }

  let copy: LoadedConfig
  let source: LoadedConfig
  let platform: Platform
  /// The run's roots, without those of either config.
  let roots: RootDirectory

  /// None for a host that is not the source's, and none in a setting that the copy's format cannot hold.
  func differences(for host: Host) -> [Difference] {
    guard source.app.speaks(for: host, on: platform) else { return [] }
    // An extension need not use every host for which the app has an exception.
    guard !copy.app.isEmbedded || copy.app.speaks(for: host, on: platform) else { return [] }
    var differences: [Difference] = []
    if (platform.usesAppleTrust && copy.app.format != .pinnerCalls) || copy.app.format == .android {
      let wanted = source.app.settings(for: host, on: platform)
      let found = copy.app.settings(for: host, on: platform)
      for aspect in found.aspects(differingFrom: wanted) {
        guard let fix = fix(for: aspect, of: host) else { continue }
        differences.append(Difference(wanted: wanted[aspect] ?? "", found: found[aspect] ?? "", fix: fix))
      }
    }
    differences.append(ifAny: compareTrust(for: host))
    differences.append(ifAny: compareTrustKitMode(for: host))
    return differences
  }

  /// Where the copy decides the host's settings.
  func location(for host: Host) -> Location {
    let app = copy.app
    guard platform.usesAppleTrust else {
      return app.domains(governing: host, on: platform).first?.location ?? app.origin
    }
    let arbitraryLoads = app.ats.switches.first { $0.kind == .arbitraryLoads && $0.isOn }
    return app.ats.exception(governing: host)?.location ?? arbitraryLoads?.location ?? app.origin
  }

  /// Nil where a difference is no drift.
  private func fix(for aspect: HostSettings.Aspect, of host: Host) -> String? {
    let atsFix = "give the host the same ATS keys here as in \(source.app.file)"
    switch aspect {
    case .plainHTTP:
      guard !allowsPlainHTTPOnOtherPlatform(to: host) else { return nil }
      if platform.usesAppleTrust { return atsFix }
      let isWanted = source.app.androidSettings(for: host).allowsPlainHTTP
      return "write cleartextTrafficPermitted=\"\(isWanted)\" on a <domain-config> for the host"
    case .minimumVersion, .forwardSecrecy, .niap:
      return atsFix
    case .overrides:
      return "make overridePins the same as in \(source.app.file), or keep it to <debug-overrides>"
    case .unjudged:
      return source.app.format == .android ? "give the host the same elements here as in \(source.app.file)" : nil
    case .anchors:
      // These are compared by their keys.
      return nil
    }
  }

  /// A source that has no key for this platform can still show, with the other's, that plain HTTP is meant.
  private func allowsPlainHTTPOnOtherPlatform(to host: Host) -> Bool {
    if platform.usesAppleTrust { return source.app.androidSettings(for: host).allowsPlainHTTP }
    return source.app.ats.allowsPlainHTTP(to: host)
  }

  private func compareTrust(for host: Host) -> Difference? {
    let arePinSets = copy.app.format == .pinSet && source.app.format == .pinSet && platform != .okhttp
    guard copy.app.format == .android || arePinSets, !copy.app.anchors(for: host).isUnresolved else { return nil }
    let found = Trust(of: copy, for: host)
    let wanted = arePinSets ? Trust(of: source, for: host) : wantedTrust(for: host, nearestTo: found)
    guard wanted != found else { return nil }
    let fix = arePinSets ? "list the same privateRoots here" : "list the wanted roots in the host's <trust-anchors>"
    return Difference(wanted: wanted.description, found: found.description, fix: fix)
  }

  /// Only an Android config says exactly which roots each host has. Any other source can be met in several ways.
  private func wantedTrust(for host: Host, nearestTo found: Trust) -> Trust {
    var wanted = Trust(of: source, for: host)
    guard source.app.format != .android else { return wanted }
    let privateRoots = wanted.ownRoots
    let pins = Set(source.app.domains(governing: host, on: platform).flatMap(\.pins).compactMap(\.pin))
    // A private root may be bundled or installed, and has to be one of the two where it is pinned.
    wanted.usesUser = found.usesUser && !privateRoots.isEmpty
    // Apps bundle public roots for the sake of old devices.
    wanted.ownRoots = found.ownRoots.filter { privateRoots.contains($0) || roots.isRoot($0) }
    if !wanted.usesUser { wanted.ownRoots.formUnion(privateRoots.intersection(pins).filter { !roots.isRoot($0) }) }
    // The system's roots add nothing if every pinned key is an anchor itself.
    if !pins.isEmpty, pins.isSubset(of: found.ownRoots) { wanted.usesSystem = found.usesSystem }
    return wanted
  }

  private func compareTrustKitMode(for host: Host) -> Difference? {
    guard copy.app.androidSettings(for: host).isReportOnlyInTrustKit,
      !source.app.androidSettings(for: host).isReportOnlyInTrustKit,
      source.app.domains(governing: host, on: platform).allSatisfy(\.isEnforced)
    else { return nil }
    return Difference(
      wanted: "pins that TrustKit enforces", found: "pins that TrustKit only reports on",
      fix: "write enforcePinning=\"true\" in <trustkit-config>")
  }
}
