import PinwatchFormats
import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Verifies tokens. An app sends the same one many times, so each signature is checked once and then remembered.
final class TokenReader: Sendable {
  /// The hashes of sound tokens. When `recent` is full it becomes `older`, which bounds the memory at a few megabytes.
  private struct Memory {
    var recent: Set<UInt128> = []
    var older: Set<UInt128> = []
  }

  private static let memorySize: Int = 90_000

  private let keyring: TokenKeyring
  private let issuer: String
  private let memory: Locked<Memory> = Locked(Memory())

  init(keyring: TokenKeyring, issuer: String) {
    self.keyring = keyring
    self.issuer = issuer
  }

  /// What a token says, if it is ours. It may have expired.
  /// - Parameter digest: The SHA-256 of the text.
  func read(_ text: String, digest: [UInt8]) async throws -> AppToken {
    guard let jwt = SignedJWT(text), let keyID = jwt.header["kid"]?.string, let token = AppToken(claims: jwt.claims),
      jwt.claims["iss"]?.string == issuer
    else { throw Refusal(.rejected, "token", "its token is not one of this issuer's") }
    // The key is looked up every time, so that dropping one also ends the tokens that are remembered.
    guard let key = try await keyring.key(withID: keyID) else {
      throw Refusal(.rejected, "token", "its token names a key that this environment does not have")
    }
    let name = digest.prefix(16).reduce(0 as UInt128) { $0 << 8 | UInt128($1) }
    if memory.withLock({ $0.recent.contains(name) || $0.older.contains(name) }) { return token }
    guard jwt.isSigned(by: key.publicKey) else {
      throw Refusal(.rejected, "token", "its token's signature does not hold")
    }
    memory.withLock { memory in
      if memory.recent.count >= Self.memorySize { memory = Memory(older: memory.recent) }
      memory.recent.insert(name)
    }
    return token
  }
}
