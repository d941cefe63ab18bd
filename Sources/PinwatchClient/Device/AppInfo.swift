/// What the library says about the app. None of it tells one device from another.
package struct AppInfo: Sendable {
  package var bundleID: String
  /// `CFBundleShortVersionString`, which failure reports carry.
  package var version: String
  /// `CFBundleVersion`, which requests carry.
  package var build: String
  /// TrustKit's word for the system, such as `IOS`.
  package var platform: String
  package var platformVersion: String

  package init(bundleID: String, version: String, build: String, platform: String, platformVersion: String) {
    self.bundleID = bundleID
    self.version = version
    self.build = build
    self.platform = platform
    self.platformVersion = platformVersion
  }
}
