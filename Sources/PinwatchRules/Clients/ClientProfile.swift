import PinwatchCT
import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

/// How one kind of client, on one build of its system, decides whether to connect. Rules about servers ask the profile
/// what the client does, and do not test which platform or version it is. How it matches hosts and pins is in the core's
/// `Platform`, since an app needs that too.
package struct ClientProfile: Sendable {
  package let platform: Platform
  let build: DeviceBuild
  package let roots: RootDirectory
  /// Whose CT policy and log list the run asks about. Nil if CT is not checked.
  let ctVendor: CTVendor?
  /// Whether Android's config, or the app's target level, has this version demand SCTs of the host.
  let appDemandsCT: Bool

  package var client: Client { Client(platform: platform) }

  /// Whether it downloads an intermediate that the server leaves out.
  package var fetchesIssuers: Bool { platform.usesAppleTrust }

  /// Whether the system knows the pins as it builds paths, and so downloads other issuers to satisfy them.
  var fetchesIssuersForPins: Bool { platform == .apple }

  /// Whether it is subject to App Transport Security.
  package var appliesATS: Bool { platform.usesAppleTrust }

  /// TrustKit rebuilds a key's header from a table, and blocks the connection at a key that is not in it.
  var hashesOnlyCommonKeys: Bool { platform == .trustkit }

  /// A library pins in the app's own code, whatever the system knows, on every version that it runs on.
  package var enforcesPins: Bool {
    guard platform != platform.system.nativePlatform else { return build.readsPinningConfig }
    return platform.libraryRange?.contains(build.device) ?? true
  }

  /// Apple's policy binds only Apple's clients. Chrome's is applied to any, because the user asked for it.
  var ctPolicy: (any CTPolicy)? {
    guard let ctVendor else { return nil }
    if appDemandsCT { return AndroidPolicy() }
    return ctVendor == .chrome || build.requiresAppleCT ? ctVendor.policy : nil
  }

  /// - Parameter probed: The offer with which the host was probed. For a client under ATS it has the app's settings.
  package func offer(given probed: TLSOffer) -> TLSOffer {
    guard !appliesATS else {
      var offer = probed
      offer.stack = build.stack
      return offer
    }
    var offer = TLSOffer(android: build.stack)
    // OkHttp has had neither the older versions nor DHE since 3.13.
    if platform == .okhttp {
      offer.minimum = .v12
      offer.includesLegacySuites = false
    }
    return offer
  }

  package func trusts(_ root: DeviceRoot) -> Bool { root.isTrusted(by: build.store) }

  package func hasAnchor(of path: CertificatePath) -> Bool { trusts(anchorFrom: path.trust) }

  func trusts(anchorFrom source: AnchorSource) -> Bool {
    switch source {
    case .listed(let root): trusts(root)
    case .machineOnly: false
    case .customRoots, .private: true
    }
  }

  /// Whether it can compute the pin of a key of this type.
  func canHash(_ algorithm: PublicKey.Algorithm) -> Bool {
    guard hashesOnlyCommonKeys else { return true }
    switch algorithm {
    case .rsa(let bits): return [2_048, 3_072, 4_096].contains(bits)
    case .ec(_, let bits): return bits == 256 || bits == 384
    case .other: return false
    }
  }
}

extension Platform {
  /// The only versions that its library runs on. Nil if that is every version that is known.
  var libraryRange: DeviceRange? {
    switch self {
    case .pinwatch: DeviceRange(.ios, from: OSVersion(17))
    case .apple, .android, .okhttp, .trustkit: nil
    }
  }
}
