#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Why an app does not take an update.
package enum UpdateRefusal: Error, Equatable, Sendable {
  /// The text says what is wrong, and may quote the update.
  case malformed(String)
  /// None of the keys has the thumbprint that the update names.
  case unknownKey(thumbprint: String)
  case revokedKey(thumbprint: String)
  case badSignature
  case otherApp(String)
  case expired(Date)
  case rollback(serial: Int64, lowestAccepted: Int64)
}
