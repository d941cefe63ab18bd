import PinwatchCore
import PinwatchModel
import PinwatchSupport

/// A sign of pinning that no config accounts for: a pin with no host, a fingerprint, or code that pins to files.
package struct PinSign: Sendable {
  package enum Kind: Sendable {
    /// Something shows that the value is meant as a pin.
    case pin(Pin)
    /// A string of the right shape, which is a pin only if it is that of a known key.
    case possiblePin(Pin)
    /// The hash of a whole certificate.
    case fingerprint([UInt8])
    /// Code that pins, in a way that does not show to what.
    case code
    /// The bytes of a file that may hold certificates.
    case bundledFile([UInt8])
  }

  package let kind: Kind
  package let mechanism: Mechanism
  package let location: Location
  /// Nil if it could be for either.
  package var system: MobileSystem?
  /// A constant that nothing refers to.
  package var isUnused: Bool = false
}

/// How an app pins. The raw values are in the output of `scan`.
package enum Mechanism: String, Sendable {
  case pinSet = "pin-set"
  case update = "pin-update"
  case pinnedDomains = "NSPinnedDomains"
  case networkSecurityConfig = "network-security-config"
  case pinwatch, okhttp, ktor, trustkit, alamofire, afnetworking, flutter, cordova, capacitor, dotnet, dex, binary, code
  case urlSession = "urlsession"
  case reactNative = "react-native"
  case bundledCertificate = "bundled-certificate"
}
