import PinwatchConfig
import PinwatchModel
import PinwatchSupport

/// Finds hosts that two of an app's own files pin differently, where no pin-set says which is right.
package enum CopyDrift {
  private struct Copy {
    let config: AppConfig
    let domain: PinnedDomain
    let pins: Set<String>
  }

  /// Each copy is compared with the first that pins its host.
  package static func check(_ configs: [AppConfig]) -> [Finding] {
    var firsts: [Host: Copy] = [:]
    var findings: [Finding] = []
    // Pin-sets record releases, and updates replace an app's pins, so both differ on purpose.
    for config in configs where config.format != .pinSet && config.format != .update {
      for domain in config.domains where domain.isPinned && !domain.isUnresolved && !domain.leavesOutApex {
        guard let host = domain.host else { continue }
        let copy = Copy(config: config, domain: domain, pins: Set(domain.pins.map(\.text)))
        guard let first = firsts[host] else {
          firsts[host] = copy
          continue
        }
        if first.pins != copy.pins, areMeantToAgree(first.config, config) {
          findings.append(report(copy, unlike: first))
        }
      }
    }
    return findings
  }

  /// Two built apps for one system are two releases, and copies for certain devices are there to differ.
  private static func areMeantToAgree(_ first: AppConfig, _ second: AppConfig) -> Bool {
    let pair = [first, second]
    guard first.file != second.file, pair.allSatisfy(\.deviceKeys.isEmpty), pair.contains(where: { $0.levels == nil })
    else { return false }
    let areTwoApps = first.origin.file != second.origin.file && pair.allSatisfy { $0.origin.member != nil }
    return !areTwoApps || first.platforms != second.platforms
  }

  private static func report(_ copy: Copy, unlike first: Copy) -> Finding {
    var finding = OutOfSyncRules.outOfSync.finding(
      "the pins of \(copy.domain.name) differ from those in \(first.config.file)",
      hint: "keep them in one pin-set, and write each copy with: pinwatch export PINSET --into FILE",
      at: copy.domain.location, severity: .warning)
    finding.expected = first.pins.sorted().map { Finding.Value($0) }
    finding.observed = copy.pins.sorted().map { Finding.Value($0) }
    return finding.about(domain: copy.domain.name).attributed(to: copy.config.name)
  }
}
