import PinwatchCT
import PinwatchConfig
import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

/// Decides which clients a config is judged for, and on which versions.
package struct ClientProfiles: Sendable {
  private struct VersionsKey: Hashable {
    let usual: DeviceRange
    let stated: [DeviceRange]?
    let readers: DeviceRange?
  }

  package let roots: RootDirectory
  /// Nil if CT is not checked.
  package let ctVendor: CTVendor?
  /// The devices that the user named for the run. They come before any that a config names.
  package let devices: DeviceSelection?
  private let versions: Memo<VersionsKey, JudgedVersions> = Memo()

  package init(roots: RootDirectory, ctVendor: CTVendor?, devices: DeviceSelection? = nil) {
    self.roots = roots
    self.ctVendor = ctVendor
    self.devices = devices
  }

  /// A host that is checked without a config is judged as an app with default settings would meet it: on the systems
  /// that the user named, or else on iOS.
  package var withoutConfig: [ClientRange] {
    (devices?.systems ?? [.ios]).map { range(of: $0.nativePlatform, roots: roots, stated: devices?[$0]) }
  }

  /// For a job that asks about a host, and not about an app.
  package var newestIOS: ClientProfile { range(of: .apple, roots: roots, stated: nil).newest }

  /// One for each of the config's platforms, with the config's own anchors.
  package func clients(of config: LoadedConfig) -> [ClientRange] {
    let ownRoots = roots.addingAnchors(of: config)
    let app = config.app
    return app.platforms.map { platform in
      let named = namedDevices(of: platform.system, for: config)
      let own = named == nil ? app.bundle?.devices?[platform.system] : nil
      var clients = range(of: platform, roots: ownRoots, stated: named ?? own, readers: app.levels)
      clients.isAppsOwnRange = own != nil
      return clients
    }
  }

  /// The versions that the user named, for the run or in a pin-set.
  package func namedDevices(of system: MobileSystem, for config: LoadedConfig) -> [DeviceRange]? {
    devices?[system] ?? config.app.release?.devices?[system] ?? config.reference?.release?.devices?[system]
  }

  private func range(of platform: Platform, roots: RootDirectory, stated: [DeviceRange]?, readers: DeviceRange? = nil)
    -> ClientRange
  {
    let usual = platform.libraryRange ?? DeviceBuild.usualRange(of: platform.system)
    let judged = versions.value(for: VersionsKey(usual: usual, stated: stated, readers: readers)) {
      JudgedVersions(usual: usual, stated: stated, readers: readers, table: roots.known.onDevices)
    }
    return ClientRange(platform: platform, roots: roots, ctVendor: ctVendor, versions: judged)
  }
}
