/// The platforms whose ways of matching hosts and pins differ.
package enum Platform: String, CaseIterable, Sendable {
  case apple, android, okhttp, trustkit, pinwatch

  /// TrustKit and `PinwatchClient` run on top of Apple's own trust evaluation and ATS.
  package var usesAppleTrust: Bool {
    switch self {
    case .apple, .trustkit, .pinwatch: true
    case .android, .okhttp: false
    }
  }

  /// Whether a date in the config can turn pinning off.
  package var hasExpiry: Bool {
    switch self {
    case .android, .trustkit: true
    case .apple, .okhttp, .pinwatch: false
    }
  }

  /// Apple needs a match in its list of leaf pins and in its list of CA pins. The others keep one list for any key.
  package var separatesLeafAndCAPins: Bool { self == .apple }

  /// Apple takes an empty list as pinned to nothing. The others leave the host unpinned.
  package var refusesOnEmptyList: Bool { self == .apple }

  /// Apple's clients try every valid path. Android tries only the first that it finds, and a delegate is given only one.
  var triesEveryPath: Bool { self == .apple }

  /// On Apple's platforms `includeSubdomains` covers one label: a.b.example.com is not under example.com.
  package var coversOneLabelOnly: Bool { self == .apple }

  /// Whether only the most specific entry applies to a host. Otherwise the pins of all that cover it are pooled.
  var usesNearestEntryOnly: Bool {
    switch self {
    case .android, .trustkit, .pinwatch: true
    case .apple, .okhttp: false
    }
  }

  /// TrustKit's exclusions exempt one exact host, never its subdomains.
  var exclusionsCoverSubdomains: Bool { self != .trustkit }

  package var displayName: String {
    switch self {
    case .apple: "iOS"
    case .android: "Android"
    case .okhttp: "OkHttp"
    case .trustkit: "TrustKit"
    case .pinwatch: "PinwatchClient"
    }
  }
}
