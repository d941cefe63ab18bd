import PinwatchModel
import PinwatchPKI
import PinwatchSupport

/// The builds of one system that an app is judged on, and which of them decide its verdict.
struct JudgedVersions: Sendable {
  /// Oldest first, and never empty.
  let builds: [DeviceBuild]
  let newest: DeviceBuild
  /// Whether the user or the app named the versions. If not, only the newest decides.
  let isStated: Bool
  /// False for a config that none of the deciding versions reads. Its own newest then stands in, and fails no run.
  let canFailRun: Bool
  /// The versions in the app's range that read another config.
  let otherReaders: [Device]
  /// The positions of each device's builds, oldest first.
  let positionsByDevice: [(device: Device, positions: Range<Int>)]
  /// Hosts mostly fail on the same versions.
  let limitsInWords: Memo<Set<Int>, String> = Memo()

  /// - Parameters:
  ///   - usual: What is judged if none are stated.
  ///   - stated: Nil if nothing names the versions.
  ///   - readers: The only versions that read the config, if others read another.
  init(usual: DeviceRange, stated: [DeviceRange]?, readers: DeviceRange?, table: DeviceRootTable) {
    let ranges = (stated ?? [usual]).sorted { $0.oldest < $1.oldest }
    var all: [DeviceBuild] = []
    for range in ranges {
      let covered = Set(all.map(\.device))
      all += DeviceBuild.builds(in: range, table: table).filter { !covered.contains($0.device) }
    }
    let reading = all.filter { readers?.contains($0.device) != false }
    let builds = reading.isEmpty ? all : reading
    self.builds = builds
    newest = builds[builds.count - 1]
    isStated = stated != nil
    canFailRun = isStated ? !reading.isEmpty : reading.last == all.last
    otherReaders = all.map(\.device).uniqued().filter { readers?.contains($0) == false }
    let starts = builds.indices.filter { $0 == 0 || builds[$0].device != builds[$0 - 1].device }
    positionsByDevice = zip(starts, starts.dropFirst() + [builds.count]).map { (builds[$0].device, $0..<$1) }
  }

  func decides(_ device: Device) -> Bool { isStated || device == newest.device }

  /// The devices of which every build is among these.
  func wholeDevices(in positions: Set<Int>) -> [Device] {
    positionsByDevice.filter { $0.positions.allSatisfy(positions.contains) }.map(\.device)
  }

  func positions(where isMeant: (DeviceBuild) -> Bool) -> Set<Int> {
    Set(builds.indices.filter { isMeant(builds[$0]) })
  }

  /// A version whose builds differ has no firm verdict.
  /// - Parameter outcomes: One for each build.
  func verdicts(from outcomes: [ConnectionOutcome]) -> [DeviceVerdict] {
    positionsByDevice.map { device, positions in
      let own = outcomes[positions]
      let isUniform = own.allSatisfy { $0 == own.first }
      var verdict = DeviceVerdict(device: device, outcome: isUniform ? own.first ?? .unknown : .unknown)
      // Users can be told to install a point release, and cannot be told to have had a silent update.
      let start = own.lastIndex { $0 != .connects }.map { $0 + 1 } ?? positions.lowerBound
      if positions.contains(start), !builds[start].isUpdated, builds[start].release.isPointRelease,
        isStated || !isUniform
      {
        verdict.connectsFrom = builds[start].release
      }
      return verdict
    }
  }
}
