#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What is known of whoever sent a request, before the policy has had its say.
struct Visitor: Sendable {
  struct Identity: Sendable {
    /// The attested key.
    let keyID: Data
    /// Empty for an anonymous install.
    let account: String
    let risk: Int?
  }

  enum Proof {
    case verified(Identity)
    case missing
    /// It sent no token, and claims that it cannot get one.
    case unsupported
    case invalid(Refusal)
  }

  var appID: String?
  var version: String?
  var proof: Proof = .missing

  var identity: Identity? {
    guard case .verified(let identity) = proof else { return nil }
    return identity
  }
}

/// A `CFBundleVersion`: numbers with dots between them, of which missing ones count as zero.
struct AppVersion: Comparable, Sendable {
  private let numbers: [UInt64]

  init?(_ text: String) {
    let parts = text.utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false)
    let numbers = parts.compactMap { $0.allSatisfy("0123456789".utf8.contains) ? UInt64(Substring($0)) : nil }
    guard text.utf8.count <= 32, numbers.count == parts.count else { return nil }
    self.numbers = numbers.reversed().drop { $0 == 0 }.reversed()
  }

  static func < (left: AppVersion, right: AppVersion) -> Bool { left.numbers.lexicographicallyPrecedes(right.numbers) }
}
