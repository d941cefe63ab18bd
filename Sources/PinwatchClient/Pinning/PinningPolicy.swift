import PinwatchCore

/// The pins that are built into the app. `pinwatch export --to swift` writes one.
public struct PinningPolicy: Sendable {
  /// The base64 SHA-256 of a public key. Each kind matches anywhere on the chain: it only tells `pinwatch` your intent.
  public struct Key: Sendable {
    fileprivate let base64: String
    fileprivate let kind: PinKind

    public static func ca(_ base64: String) -> Key { Key(base64: base64, kind: .ca) }
    public static func leaf(_ base64: String) -> Key { Key(base64: base64, kind: .leaf) }
    public static func any(_ base64: String) -> Key { Key(base64: base64, kind: .any) }
  }

  /// Only the most specific domain that covers a host applies to it.
  public struct Domain: Sendable {
    fileprivate let name: String
    fileprivate let includeSubdomains: Bool
    /// Nil if the domain is not pinned.
    fileprivate let pins: [Key]?
    fileprivate let isEnforced: Bool

    /// - Parameter reportOnly: Whether a chain that misses the pins is reported and then let through.
    public static func pinned(_ name: String, includeSubdomains: Bool = false, pins: [Key], reportOnly: Bool = false)
      -> Domain
    {
      Domain(name: name, includeSubdomains: includeSubdomains, pins: pins, isEnforced: !reportOnly)
    }

    /// A name that is left out of the pins of a domain above it.
    public static func unpinned(_ name: String, includeSubdomains: Bool = false) -> Domain {
      Domain(name: name, includeSubdomains: includeSubdomains, pins: nil, isEnforced: true)
    }
  }

  private let domains: [Domain]

  public init(domains: [Domain]) {
    self.domains = domains
  }

  /// A slip of the keyboard must not leave a host unpinned, so nothing is passed over.
  func validate() throws(ClientSetupError) -> PinPolicy {
    var validated: [PinPolicy.Domain] = []
    for domain in domains {
      let next = try Self.validate(domain)
      guard !validated.contains(where: { $0.name == next.name }) else {
        throw ClientSetupError("the policy names '\(domain.name)' twice; put all its pins in one entry")
      }
      validated.append(next)
    }
    return PinPolicy(domains: validated)
  }

  private static func validate(_ domain: Domain) throws(ClientSetupError) -> PinPolicy.Domain {
    guard let name = HostName(normalising: domain.name) else {
      throw ClientSetupError(
        "'\(domain.name)' in the policy is not a host name; write it in ASCII, with no scheme, port or wildcard")
    }
    guard domain.pins?.isEmpty != true else {
      throw ClientSetupError("'\(name)' is pinned in the policy and has no pins; give it some, or use .unpinned")
    }
    var entries: [PinPolicy.Entry] = []
    for (index, key) in (domain.pins ?? []).enumerated() {
      guard let pin = Pin(base64: key.base64) else {
        throw ClientSetupError(
          "pin \(index + 1) of '\(name)' is not 44 characters of base64; `pinwatch pins \(name)` prints its pins")
      }
      entries.append(PinPolicy.Entry(pin: pin, kind: key.kind))
    }
    var converted = PinPolicy.Domain(name: name, entries: entries)
    converted.includeSubdomains = domain.includeSubdomains
    converted.isEnforced = domain.isEnforced
    return converted
  }
}
