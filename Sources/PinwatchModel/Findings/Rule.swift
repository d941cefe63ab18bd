import PinwatchSupport

/// Something that pinwatch looks for. What a finding means for a verdict, an alert or a report is declared here, and is
/// never worked out from the id. The rules themselves are in `PinwatchRules`.
package final class Rule: Sendable {
  /// Each id starts with the name of its group, which `--skip` and `pinwatch rules` accept in its place. A command that
  /// asks a narrower question than `check` reports only some groups: `pins`, for one, keeps to `net` and `chain`.
  package enum Group: String, CaseIterable, Sendable {
    /// Why a host gave no chain.
    case net
    /// Whether the chain is the host's own and leads to a trusted root.
    case chain
    /// What a client demands of a certificate even on a trusted path: its key, signature, usages and lifetime.
    case cert
    /// App Transport Security, in the handshake and in the app's settings.
    case ats
    /// The pins, by themselves and against a path.
    case pin
    /// An app's own config file.
    case config
    /// Signed pin updates.
    case update
    /// Certificate Transparency.
    case ct
    /// What a built app claims and carries.
    case app
    /// Apple's privacy manifests.
    case privacy
    case monitor
    case attest
  }

  /// Whom a finding is attributed to, which decides how often it is reported.
  package enum Scope: Sendable {
    /// It names no host, and is reported once.
    case run
    /// It holds whatever the app pins, so it is reported once for a host, however many configs name that.
    case server
    /// It names the config, and is reported for each config that has it.
    case config
  }

  /// What a finding does to the verdict. One of severity `unknown` about a host always leaves the verdict unknown.
  package enum Effect: Sendable {
    /// The app connects all the same.
    case none
    /// The finding leaves open whether the app connects to the host.
    case leavesUnknown
    /// As an error, it means that the app does not connect. In a config, that goes for all of its hosts.
    case refuses
  }

  /// Facts about a rule that one part of the tool or another acts on.
  package enum Trait: Sendable {
    /// An app's own anchors or ATS settings can overturn it, so it is withheld while those are unresolved.
    case dependsOnSettings
    /// As an error or an unknown, it means that the host has no path on which anything else could be judged.
    case meansNoPath
    /// It says that a host's pins match none of its paths, whether or not they are enforced.
    case meansPinsDoNotMatch
    /// It is about a file, but only a host's chain can bring it to light.
    case needsChain
    /// As a warning, it announces the finding's `deadline`, and the monitor alerts once for each date.
    case warnsOfExpiry
    /// It puts the outcome of a rehearsal in doubt, though it need not stop a connection.
    case bearsOnRehearsal
    /// Its cause lies in the device, so its findings name their versions even if those are all that were judged.
    case isAboutVersions
    /// It is found at a host, but only a change to the app's pins would mend it.
    case isMendedInTheApp
    /// It can still be mended in a pin-set whose release has shipped, so it does not become a note there.
    case canBeMendedAfterShipping
  }

  /// The words that stand before a finding's expected and observed values in text.
  package struct ValueHeadings: Sendable {
    package let expected: String
    package let observed: String

    package init(expected: String, observed: String) {
      self.expected = expected
      self.observed = observed
    }
  }

  /// Scripts, waivers and stored alerts hold this, so a released id keeps its meaning for good.
  package let id: String
  package let group: Group
  package let scope: Scope
  package let effect: Effect
  /// The usual severity. `explanation` names the cases that have another.
  package let severity: Severity
  package let summary: String
  package let explanation: String
  package let traits: Set<Trait>
  /// Nil if its findings have no values, or their messages already hold them.
  package let valueHeadings: ValueHeadings?

  package init(
    id: String, group: Group, scope: Scope, effect: Effect, severity: Severity, summary: String, explanation: String,
    traits: Set<Trait> = [], valueHeadings: ValueHeadings? = nil
  ) {
    self.id = id
    self.group = group
    self.scope = scope
    self.effect = effect
    self.severity = severity
    self.summary = summary
    self.explanation = explanation
    self.traits = traits
    self.valueHeadings = valueHeadings
  }

  /// Whether a name, as `--skip` takes it, is this rule's id or its group.
  package func answers(to name: String) -> Bool { name == id || name == group.rawValue }

  /// - Parameters:
  ///   - message: What is wrong, in lower case and with no full stop.
  ///   - hint: How to mend it, in the same form.
  ///   - severity: For a case that does not have the rule's usual severity.
  package func finding(_ message: String, hint: String, at location: Location? = nil, severity: Severity? = nil)
    -> Finding
  {
    Finding(rule: self, severity: severity ?? self.severity, message: message, hint: hint, location: location)
  }
}

/// Each rule is declared once, so identity is equality.
extension Rule: Hashable {
  package static func == (left: Rule, right: Rule) -> Bool { left === right }
  package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
