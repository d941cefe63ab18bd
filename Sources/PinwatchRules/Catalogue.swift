import PinwatchModel
import PinwatchSupport

/// Every rule. `pinwatch rules`, the rule reference, `--skip` and waivers all read this one list.
package enum Catalogue {
  private static var families: [any RuleFamily.Type] {
    [
      ReachabilityRules.self,
      OfferRules.self,
      EmptyRunRules.self,
      TrustRules.self,
      ValidityRules.self,
      HostnameRules.self,
      RevocationRules.self,
      DeviceRootRules.self,
      AppleRootRules.self,
      StrengthRules.self,
      ServerAuthRules.self,
      KeyUsageRules.self,
      LifetimeRules.self,
      TransportRules.self,
      PlainHTTPRules.self,
      ATSExceptionRules.self,
      MatchingRules.self,
      BackupRules.self,
      CAARules.self,
      PinValueRules.self,
      EmptyListRules.self,
      CoverageRules.self,
      EnforcementRules.self,
      WholeCertificateRules.self,
      RotationRules.self,
      ConfigProblemRules.self,
      AndroidConfigRules.self,
      OutOfSyncRules.self,
      ExportRules.self,
      UnreadConfigRules.self,
      UpdateRules.self,
      UpdateGateRules.self,
      SystemPinRules.self,
      CTPolicyRules.self,
      LogListRules.self,
      InclusionRules.self,
      LoggedCertificateRules.self,
      LogServiceRules.self,
      SigningRules.self,
      StorageRules.self,
      CapabilityRules.self,
      SecretRules.self,
      RequiredReasonRules.self,
      ManifestRules.self,
      DeliveryRules.self,
      AttestRules.self,
    ]
  }

  package static let rules: [Rule] = families.flatMap { $0.rules }
  package static let groups: [String] = Rule.Group.allCases.map(\.rawValue)
  private static let rulesByID: [String: Rule] = Dictionary(rules.map { ($0.id, $0) }) { first, _ in first }

  package static func rule(_ id: String) -> Rule? { rulesByID[id] }

  /// The rules that an id or a group names.
  package static func rules(named name: String) throws(PinwatchError) -> [Rule] {
    let found = rules.filter { $0.answers(to: name) }
    guard !found.isEmpty else {
      throw PinwatchError(.misuse, "there is no rule or group \(name.quoted)", hint: hint(forUnknown: name))
    }
    return found
  }

  package static func hint(forUnknown name: String) -> String {
    if let rule = rules.first(where: { $0.id.hasSuffix(".\(name)") }) { return "did you mean '\(rule.id)'?" }
    return name.suggestion(from: rules.map(\.id) + groups) ?? "list them with: pinwatch rules"
  }
}
