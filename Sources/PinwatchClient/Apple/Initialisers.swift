#if canImport(Security)
  import Foundation

  extension Pinning {
    /// It throws `ClientSetupError` if a name, a pin or a key is not valid.
    /// - Parameters:
    ///   - mode: The strictest mode that may apply, whatever an update says. A debug build can pass `.off`.
    ///   - reportURL: Where failures are reported. It is contacted without pins.
    ///   - onFailure: Called on any thread, for each connection that fails its pins, whether or not it is refused.
    public convenience init(
      policy: PinningPolicy, mode: Mode = .enforce, updates: PinUpdateSource? = nil, reportURL: URL? = nil,
      onFailure: @escaping @Sendable (PinningFailure) -> Void = { _ in }
    ) throws {
      try self.init(
        policy: policy, mode: mode, updates: updates, reportURL: reportURL, onFailure: onFailure,
        on: AppleDevice.current)
    }
  }

  extension Keychain {
    /// - Parameter accessGroup: For items that are shared with other apps or extensions. Those are not wiped on the
    ///   first launch.
    public init(accessGroup: String? = nil) {
      self.init(accessGroup: accessGroup, on: AppleDevice.current)
    }
  }

  extension DeviceKey {
    /// - Parameter allowsSoftwareKey: Whether a device with no Secure Enclave may use a key that is only in the Keychain.
    public init(name: String = "default", allowsSoftwareKey: Bool = false) {
      self.init(name: name, allowsSoftwareKey: allowsSoftwareKey, on: AppleDevice.current)
    }
  }

  extension AttestClient {
    /// - Parameters:
    ///   - server: The URL below which `v1/challenges` and the other routes are.
    ///   - account: Any stable name for who is signed in, or nil in an app without accounts. It only keeps accounts'
    ///     keys apart, and is not sent.
    ///   - pinning: With nil, connections are not pinned.
    public init(server: URL, account: String?, pinning: Pinning?, options: Options = Options()) {
      self.init(server: server, account: account, pinning: pinning, options: options, on: AppleDevice.current)
    }
  }
#endif
