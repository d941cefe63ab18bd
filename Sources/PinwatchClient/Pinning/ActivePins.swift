import Foundation
import PinwatchCore

/// The pins and the mode that apply at one moment.
struct ActivePins: Sendable {
  let policy: PinPolicy
  let status: Pinning.Status

  /// The one entry that applies to a host. Nil if the host is not pinned.
  func domain(pinning host: HostName) -> PinPolicy.Domain? {
    guard status.mode != .off else { return nil }
    let governing = policy.indicesOfDomains(governing: host, on: .pinwatch).map { policy.domains[$0] }
    return governing.first { !$0.entries.isEmpty }
  }

  /// Nil if the chain passes.
  func findFailure(
    of chain: EvaluatedChain, under domain: PinPolicy.Domain, host: HostName, port: Int,
    using cryptography: some Cryptography
  ) -> PinningFailure? {
    let pins = chain.certificates.map { try? Pin(certificate: Array($0), using: cryptography) }
    let reason: PinningFailure.Reason
    if chain.isTrusted {
      let matcher = PinMatcher(lists: PinPool.pools(of: [domain], on: .pinwatch).map(\.list), on: .pinwatch)
      let path = ValidatedPath(leaf: pins.first ?? nil, issuers: Array(pins.dropFirst()))
      guard matcher.match(path) == .mismatch else { return nil }
      reason = pins.isEmpty || pins.contains(nil) ? .unreadable : .mismatch
    } else {
      reason = .untrusted
    }
    return PinningFailure(
      reason: reason, host: host.description, port: port, wasRefused: !chain.isTrusted || enforces(domain),
      chainPins: pins.compactMap { $0?.description })
  }

  func enforces(_ domain: PinPolicy.Domain) -> Bool { status.mode == .enforce && domain.isEnforced }
}

extension Pin {
  /// Cuts the key out of the certificate as it was encoded, which works for every type and size of key.
  fileprivate init(certificate der: [UInt8], using cryptography: some Cryptography) throws(Malformed) {
    let key = try TBSCertificate(DER(der[...]).children(atLeast: 1)[0]).subjectPublicKeyInfo
    self.init(subjectPublicKeyInfo: Array(key.encoded), using: cryptography)
  }
}

extension HostName {
  /// However a URL spells a host, it has to meet that host's pins.
  init(connectingTo host: String) {
    let ascii = host.allSatisfy(\.isASCII) ? host : URLComponents(string: "https://\(host)")?.encodedHost ?? host
    let trimmed = ascii.trimmingCharacters(in: CharacterSet(charactersIn: ".[]"))
    self.init(ascii: trimmed.lowercased())
  }
}
