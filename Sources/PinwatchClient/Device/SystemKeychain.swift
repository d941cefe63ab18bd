import Foundation

/// The four `SecItem` calls, for generic passwords. Each blocks, and gives the system's status as it is.
package protocol SystemKeychain: Sendable {
  /// - Parameter prompt: What to tell the user, if the item needs Face ID, Touch ID or the passcode.
  func copy(_ query: KeychainQuery, prompt: String?) -> (status: KeychainStatus, data: Data?)
  func add(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus
  func update(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus
  func delete(_ query: KeychainQuery) -> KeychainStatus
}

/// What identifies an item, in every call.
package struct KeychainQuery: Hashable, Sendable {
  package let service: String
  /// Nil stands for every item of the service.
  package let account: String?
  package let accessGroup: String?
}

/// An `OSStatus` from the Security framework.
package struct KeychainStatus: Equatable, Sendable {
  package static let success: KeychainStatus = KeychainStatus(0)
  package static let userCancelled: KeychainStatus = KeychainStatus(-128)
  package static let notAvailable: KeychainStatus = KeychainStatus(-25291)
  package static let authenticationFailed: KeychainStatus = KeychainStatus(-25293)
  package static let duplicateItem: KeychainStatus = KeychainStatus(-25299)
  package static let itemNotFound: KeychainStatus = KeychainStatus(-25300)
  package static let interactionNotAllowed: KeychainStatus = KeychainStatus(-25308)
  package static let missingEntitlement: KeychainStatus = KeychainStatus(-34018)

  let code: Int32

  package init(_ code: Int32) {
    self.code = code
  }
}
