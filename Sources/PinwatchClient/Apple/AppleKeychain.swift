#if canImport(Security)
  import Foundation
  import LocalAuthentication
  import Security

  struct AppleKeychain: SystemKeychain {
    func copy(_ query: KeychainQuery, prompt: String?) -> (status: KeychainStatus, data: Data?) {
      var attributes = Self.attributes(identifying: query)
      attributes[kSecReturnData as String] = true
      attributes[kSecMatchLimit as String] = kSecMatchLimitOne
      if let prompt {
        let context = LAContext()
        context.localizedReason = prompt
        attributes[kSecUseAuthenticationContext as String] = context
      }
      var result: CFTypeRef?
      let status = SecItemCopyMatching(attributes as CFDictionary, &result)
      return (KeychainStatus(status), result as? Data)
    }

    func add(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus {
      guard let contents = Self.attributes(holding: data, under: protection) else { return KeychainStatus(errSecParam) }
      let attributes = Self.attributes(identifying: query).merging(contents) { _, new in new }
      return KeychainStatus(SecItemAdd(attributes as CFDictionary, nil))
    }

    func update(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus {
      guard let contents = Self.attributes(holding: data, under: protection) else { return KeychainStatus(errSecParam) }
      return KeychainStatus(
        SecItemUpdate(Self.attributes(identifying: query) as CFDictionary, contents as CFDictionary))
    }

    func delete(_ query: KeychainQuery) -> KeychainStatus {
      KeychainStatus(SecItemDelete(Self.attributes(identifying: query) as CFDictionary))
    }

    private static func attributes(identifying query: KeychainQuery) -> [String: Any] {
      var attributes: [String: Any] = [
        kSecClass as String: kSecClassGenericPassword,
        kSecAttrService as String: query.service,
        // Otherwise a Mac uses its older keychain, which ignores the classes.
        kSecUseDataProtectionKeychain as String: true,
      ]
      if let account = query.account { attributes[kSecAttrAccount as String] = account }
      if let group = query.accessGroup { attributes[kSecAttrAccessGroup as String] = group }
      return attributes
    }

    private static func attributes(holding data: Data, under protection: Keychain.Protection) -> [String: Any]? {
      let availability: CFString =
        switch protection.availability {
        case .whenUnlocked: kSecAttrAccessibleWhenUnlockedThisDeviceOnly
        case .afterFirstUnlock: kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly
        case .whenPasscodeSet: kSecAttrAccessibleWhenPasscodeSetThisDeviceOnly
        }
      let flags: SecAccessControlCreateFlags
      switch protection.userCheck {
      case nil: return [kSecValueData as String: data, kSecAttrAccessible as String: availability]
      case .currentBiometry: flags = .biometryCurrentSet
      case .presence: flags = .userPresence
      }
      guard let control = SecAccessControlCreateWithFlags(nil, availability, flags, nil) else { return nil }
      return [kSecValueData as String: data, kSecAttrAccessControl as String: control]
    }
  }
#endif
