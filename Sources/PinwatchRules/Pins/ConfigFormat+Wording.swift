import PinwatchConfig
import PinwatchCore

/// A fix has to be one that can be made in the file that it points at, so it is put in that file's own words.
extension ConfigFormat {
  var subdomainsKey: String {
    switch self {
    case .infoPlist: "NSIncludesSubdomains"
    case .trustKit: "TSKIncludeSubdomains"
    case .pinSet, .android, .update: "includeSubdomains"
    case .expoPlugin: "a leading *."
    case .pinnerCalls: "a leading **."
    }
  }

  /// Where a pin of this kind goes, as in "pin it …". Nil for a format that has one list for every kind of key.
  func place(for kind: PinKind) -> String? {
    switch self {
    case .pinSet: "with \"kind\": \"\(kind.rawValue)\""
    case .infoPlist: kind == .leaf ? "under NSPinnedLeafIdentities" : "under NSPinnedCAIdentities"
    case .trustKit, .android, .expoPlugin, .pinnerCalls, .update: nil
    }
  }

  /// Only a pin-set has room for what the platform does not read, such as hosts and the sources of pins.
  var holdsNotesForPinwatch: Bool {
    switch self {
    case .pinSet: true
    case .infoPlist, .trustKit, .android, .expoPlugin, .pinnerCalls, .update: false
    }
  }
}
