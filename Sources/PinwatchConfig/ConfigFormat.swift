import PinwatchCore

/// Where an app's pins were written down. One file can hold more than one: `ConfigFileKind` is the kind of file.
package enum ConfigFormat: Sendable {
  /// pinwatch's own JSON.
  case pinSet
  /// `NSPinnedDomains`.
  case infoPlist
  /// `TSKConfiguration`, in an Info.plist.
  case trustKit
  /// A network security config.
  case android
  /// The options of BAM's security plugin, in Expo's `app.json`, or those of a React Native library like it.
  case expoPlugin
  /// Calls to OkHttp's `CertificatePinner`, or to a library that copies it.
  case pinnerCalls
  /// A signed update for `PinwatchClient`.
  case update

  /// The platforms that enforce such a config. Only a pin-set can name others.
  var defaultPlatforms: [Platform] {
    switch self {
    case .pinSet, .infoPlist: [.apple]
    case .trustKit: [.trustkit]
    case .android: [.android]
    case .expoPlugin: [.trustkit, .okhttp]
    case .pinnerCalls: [.okhttp]
    case .update: [.pinwatch]
    }
  }
}
