import PinwatchCore
import PinwatchPKI
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// This instance's copy of the keys that sign tokens. A new key is published some time before it signs, and the old one
/// stays until its last token has expired, so a rotation fails no request here or at a backend that caches the JWKS.
final class TokenKeyring: Sendable {
  struct Key: Sendable {
    /// Its RFC 7638 thumbprint.
    let id: String
    let generation: Int
    let starts: Date
    let privateKey: P256PrivateKey
    let publicKey: P256Key
  }

  /// How long a backend may keep the JWKS, in seconds.
  static let cacheTime: Int = 300
  static let usualDelay: Int = 2 * cacheTime
  /// Another instance may give its tokens a longer life than this one does.
  private static let retirementDelay: TimeInterval = TimeInterval(Settings.longestTokenLifetime + cacheTime)

  private let store: ServerStore
  private let rotationInterval: TimeInterval
  private let held: Locked<[Key]> = Locked([])

  /// Oldest first.
  var keys: [Key] { held.withLock { $0 } }

  init(store: ServerStore, rotationInterval: TimeInterval) {
    self.store = store
    self.rotationInterval = rotationInterval
  }

  func signingKey(at time: Date) throws(Refusal) -> Key {
    let keys = keys
    guard let key = keys.last(where: { $0.starts <= time }) ?? keys.first else {
      throw Refusal(.unavailable, "internal", "the store has no key to sign tokens with")
    }
    return key
  }

  /// Another instance may have made the key a moment ago, so the store is asked about one that is not known.
  func key(withID id: String) async throws -> Key? {
    if let key = keys.first(where: { $0.id == id }) { return key }
    return try await reload().first { $0.id == id }
  }

  /// Makes the first key, and the next when it is due, and drops those that are no longer needed.
  func maintain(at time: Date) async throws {
    let keys = try await reload()
    guard let newest = keys.last else { return try await add(generation: 1, starting: time) }
    if newest.starts + rotationInterval <= time {
      try await add(generation: newest.generation + 1, starting: time + TimeInterval(Self.usualDelay))
    }
    if let settled = keys.dropFirst().last(where: { $0.starts + Self.retirementDelay <= time }) {
      try await store.removeTokenKeys(before: settled.generation)
      try await reload()
    }
  }

  /// - Parameter dropsOthers: For a key that has leaked. Every token then stops working, and apps get new ones.
  func rotate(starting time: Date, dropsOthers: Bool) async throws {
    let generation = try await (reload().last?.generation ?? 0) + 1
    try await add(generation: generation, starting: time)
    guard dropsOthers else { return }
    try await store.removeTokenKeys(before: generation)
    try await reload()
  }

  private func add(generation: Int, starting time: Date) async throws {
    let secret = Data(try P256PrivateKey.generate().pkcs8)
    try await store.add(StoredTokenKey(generation: generation, privateKey: secret, starts: time))
    try await reload()
  }

  @discardableResult
  private func reload() async throws -> [Key] {
    let known = keys
    let loaded = try await store.tokenKeys().map { stored in
      // Reading a key takes a millisecond, and any stranger's token can bring about a reload.
      try known.first { $0.generation == stored.generation && $0.starts == stored.starts } ?? Self.read(stored)
    }
    held.withLock { $0 = loaded }
    return loaded
  }

  private static func read(_ stored: StoredTokenKey) throws(Refusal) -> Key {
    guard let privateKey = P256PrivateKey(der: Array(stored.privateKey)),
      let publicKey = P256Key(point: privateKey.publicKey.bytes), stored.generation < Int.max
    else {
      throw Refusal(.unavailable, "store", "row \(stored.generation) of the store's token_keys is damaged; delete it")
    }
    return Key(
      id: privateKey.publicKey.thumbprint(using: OpenSSLCryptography()), generation: stored.generation,
      starts: stored.starts, privateKey: privateKey, publicKey: publicKey)
  }
}
