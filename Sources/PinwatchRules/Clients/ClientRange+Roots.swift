import PinwatchCore
import PinwatchModel
import PinwatchPKI

/// How far a root's certificates would get on the versions that decide an app's verdict.
package enum RootReach: Equatable, Sendable {
  case everywhere
  /// The versions, in words, that lack it or may, and that a cross-certificate from its operator could reach.
  case doubtful(on: String)
  /// The versions, in words, that have no root to which its operator could lead a chain.
  case lacking(on: String)

  package var isLacking: Bool {
    if case .lacking = self { true } else { false }
  }
}

extension ClientRange {
  /// A key that the table does not know is not for it to judge.
  package func reach(ofRoot pin: Pin) -> RootReach {
    guard roots.store.followsDevices, roots.store.givenAnchor(with: pin) == nil, let root = roots.known[pin] else {
      return .everywhere
    }
    let without = versions.positions { isKnownAndDeciding($0) && !root.isTrusted(by: $0.store) }
    guard !without.isEmpty else { return .everywhere }
    let siblings = root.operatorName.map(roots.known.roots(reachableBy:)) ?? []
    let beyondReach = without.filter { position in
      !siblings.contains { $0.isTrusted(by: versions.builds[position].store) }
    }
    if !versions.wholeDevices(in: beyondReach).isEmpty { return .lacking(on: versions.describe(beyondReach)) }
    // The CA has to send a cross-certificate with a root that no store holds.
    return root.listings.isEmpty && beyondReach.isEmpty ? .everywhere : .doubtful(on: versions.describe(without))
  }

  /// The versions, in words, that do not decide and hold none of these roots. Nil if there are none.
  package func olderVersions(lackingAllOf pins: [Pin]) -> String? {
    let known = pins.compactMap { roots.known[$0] }.filter { !$0.listings.isEmpty }
    guard roots.store.followsDevices, !known.isEmpty else { return nil }
    let without = versions.positions { build in
      !versions.decides(build.device) && !known.contains { $0.isTrusted(by: build.store) }
    }
    return without.isEmpty ? nil : versions.describe(without)
  }

  private func isKnownAndDeciding(_ build: DeviceBuild) -> Bool {
    versions.decides(build.device) && !build.device.isOlderThanKnown
  }
}

extension [ClientRange] {
  /// The worst of the clients'.
  package func reach(ofRoot pin: Pin) -> RootReach {
    let reaches = map { $0.reach(ofRoot: pin) }
    return reaches.first(where: \.isLacking) ?? reaches.first { $0 != .everywhere } ?? .everywhere
  }

  /// How many builds do not hold the root, whether or not they decide.
  package func countOfBuilds(lacking root: KnownRoots.Root) -> Int {
    flatMap(\.versions.builds).count { !root.isTrusted(by: $0.store) }
  }
}

extension KnownRoots.Root {
  /// For every known version, whether a chain that ends at this root is trusted.
  package var trustByDevice: [DeviceVerdict] {
    MobileSystem.allCases.flatMap { system in
      let versions = JudgedVersions(
        usual: DeviceBuild.usualRange(of: system), stated: nil, readers: nil, table: .shipped)
      return versions.verdicts(from: versions.builds.map { isTrusted(by: $0.store) ? .connects : .refused })
    }
  }
}
