import Foundation

/// Typed secrets in the Keychain. Nothing in it syncs to iCloud or moves to another device. Its methods throw
/// `KeychainError`, and never block the calling thread.
public struct Keychain: Sendable {
  /// When an item can be read.
  public struct Protection: Hashable, Sendable {
    package enum Availability: Sendable {
      case whenUnlocked, afterFirstUnlock, whenPasscodeSet
    }

    package enum UserCheck: Sendable {
      case currentBiometry, presence
    }

    package let availability: Availability
    package var userCheck: UserCheck?

    /// While the device is unlocked. It suits tokens that are used in the foreground.
    public static let whenUnlocked: Protection = Protection(availability: .whenUnlocked)
    /// From the first unlock after a restart. It suits work in the background.
    public static let afterFirstUnlock: Protection = Protection(availability: .afterFirstUnlock)
    /// While the device is unlocked, and has a passcode. Removing the passcode erases the item.
    public static let whenPasscodeSet: Protection = Protection(availability: .whenPasscodeSet)
    /// After Face ID or Touch ID. Adding or removing a face or a finger ends the item.
    public static let biometry: Protection = Protection(availability: .whenPasscodeSet, userCheck: .currentBiometry)
    /// After Face ID, Touch ID or the passcode.
    public static let userPresence: Protection = Protection(availability: .whenPasscodeSet, userCheck: .presence)
  }

  /// The name, type and protection of one secret. Its name alone identifies it.
  public struct Item<Value: Codable & Sendable>: Sendable {
    let name: String
    let protection: Protection

    public init(_ name: String, protection: Protection = .whenUnlocked) {
      self.name = name
      self.protection = protection
    }
  }

  private let service: String
  private let accessGroup: String?
  private let device: any Device

  /// The app's own items.
  package init(accessGroup: String?, on device: any Device) {
    self.init(section: "items", accessGroup: accessGroup, on: device)
  }

  /// - Parameter section: Keeps the library's items apart from the app's.
  init(section: String, accessGroup: String? = nil, on device: any Device) {
    // A query with no group searches all of the app's groups, so the bundle id keeps an extension's wipe to itself.
    service = "pinwatch.\(section).\(accessGroup == nil ? device.app.bundleID : "shared")"
    self.accessGroup = accessGroup
    self.device = device
  }

  /// Nil only if there is no such item. If the device is locked, it throws.
  /// - Parameter prompt: What to tell the user, if the item needs Face ID, Touch ID or the passcode.
  public func read<Value>(_ item: Item<Value>, prompt: String? = nil) async throws -> Value? {
    let query = query(for: item.name)
    let (status, data) = try await call { $0.copy(query, prompt: prompt) }
    if status == .itemNotFound { return nil }
    try KeychainError.check(status, doing: "read '\(item.name)'")
    guard let value = data.flatMap({ StoredFormat.decode(Value.self, from: $0) }) else {
      throw KeychainError(unreadable: item.name, as: Value.self)
    }
    return value
  }

  /// Also gives an existing item the protection that `item` names. If it fails, the old value is still there.
  public func write<Value>(_ value: Value, to item: Item<Value>) async throws {
    let query = query(for: item.name)
    let data = try StoredFormat.encode(value)
    let status = try await call { keychain in
      let updated = keychain.update(query, data: data, protection: item.protection)
      guard updated == .itemNotFound else { return updated }
      let added = keychain.add(query, data: data, protection: item.protection)
      guard added == .duplicateItem else { return added }
      // Another writer came between the two calls.
      let retried = keychain.update(query, data: data, protection: item.protection)
      guard retried == .itemNotFound else { return retried }
      // An item that a new face or finger has ended can hold on to its name, although nothing can read it again.
      _ = keychain.delete(query)
      return keychain.add(query, data: data, protection: item.protection)
    }
    try KeychainError.check(status, doing: "write '\(item.name)'")
  }

  /// It is no error if there is no such item.
  public func delete<Value>(_ item: Item<Value>) async throws {
    let query = query(for: item.name)
    let status = try await call { $0.delete(query) }
    if status != .itemNotFound { try KeychainError.check(status, doing: "delete '\(item.name)'") }
  }

  /// For the library's own items, which it can make anew.
  func readUnlessDamaged<Value>(_ item: Item<Value>) async throws -> Value? {
    do {
      return try await read(item)
    } catch let error as KeychainError where error.reason == .unreadable {
      return nil
    }
  }

  private func query(for name: String?) -> KeychainQuery {
    KeychainQuery(service: service, account: name, accessGroup: accessGroup)
  }

  private func call<Result: Sendable>(_ work: @escaping @Sendable (any SystemKeychain) -> Result) async throws -> Result
  {
    // Another app of the group may have been using shared items all along.
    if accessGroup == nil {
      try await device.queues.queue(named: service).run { try await Self.offload { try wipeOnFirstLaunch() } }
    }
    return try await Self.offload { work(device.keychain) }
  }

  /// Items outlive the app, and its files do not. So a missing file means that the items are an earlier install's.
  private func wipeOnFirstLaunch() throws(KeychainError) {
    let marker = "\(service).installed"
    do {
      guard try device.files.read(marker) == nil else { return }
      let status = device.keychain.delete(query(for: nil))
      if status != .itemNotFound { try KeychainError.check(status, doing: "clear an earlier install's items") }
      try device.files.write(StoredFormat.encode(true), to: marker)
    } catch {
      throw error as? KeychainError ?? KeychainError(markerFailure: error)
    }
  }

  /// A call can wait for the user, which would take one of the few threads that tasks share.
  private static func offload<Result: Sendable>(_ work: @escaping @Sendable () throws -> Result) async throws -> Result
  {
    try await withCheckedThrowingContinuation { continuation in
      DispatchQueue.global(qos: .userInitiated).async { continuation.resume(with: Swift.Result(catching: work)) }
    }
  }
}
