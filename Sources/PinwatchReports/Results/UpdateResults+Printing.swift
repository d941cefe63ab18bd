import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchSupport

extension GeneratedKey: PrintableResult {
  package var status: Status { .pass }

  package var document: DocumentValue {
    let key = DocumentValue.object([
      "kid": .string(thumbprint), "publicKey": .string(publicKey.subjectPublicKeyInfo.base64),
      "privateFile": .string(privatePath), "publicFile": .string(publicPath),
    ])
    return DocumentValue.document(status: status, findings: []).adding(.object(["key": key]))
  }

  package func write(to text: inout TerminalText) {
    text.add(field: "private key", "\(privatePath): keep it secret, and out of the repository")
    text.add(field: "public key", "\(publicPath): build it into the app")
    text.add(field: "key id", thumbprint)
  }
}

extension UpdateVerification: PrintableResult {
  package var status: Status { Status(of: findings) }

  package var document: DocumentValue {
    DocumentValue.document(status: status, findings: findings).adding(.object(["update": update?.json ?? .null]))
  }

  package func write(to text: inout TerminalText) {
    update?.write(to: &text)
    text.add(findings)
    text.addOutcome(status, of: "1 update, no host checked", findings: findings)
  }
}

extension SigningReport: ReportableResult {
  package var status: Status { check.status }

  package var document: DocumentValue {
    check.document.adding(
      .object([
        "update": update?.json ?? .null, "written": .stringOrNull(update == nil ? nil : path),
        "forced": .bool(wasForced), "lockoutAt": .stringOrNull(lockout?.isoTime),
      ]))
  }

  package var contents: ReportContents {
    var contents = check.contents
    contents.notes.append(outcome)
    contents.notices.append(outcome)
    return contents
  }

  package func write(to text: inout TerminalText) {
    text.add(check)
    text.addFlowing([TerminalText.Span(outcome, wasForced ? .red : .bold)], hang: 2)
  }

  private var outcome: String {
    guard let contents = update?.contents else {
      return "\(path) was not written." + (canBeForced ? " In an emergency, --force signs all the same." : "")
    }
    let terms = "serial \(contents.serial) for \(contents.app), mode \(contents.mode.rawValue)"
    let written = "Wrote \(path)\(wasForced ? " by force" : ""): \(terms), until \(contents.expiry.isoTime)."
    return ([written] + [warningOfLockout].compactMap { $0 }).joined(separator: " ")
  }

  /// Nil unless `--force` let a host through.
  package var warningOfLockout: String? {
    guard let lockout else { return nil }

    var clauses: [String] = []
    if !refused.isEmpty { clauses.append("will be locked out of \(refused.map(\.description).listed())") }
    if !unproven.isEmpty { clauses.append("may be locked out of \(unproven.map(\.description).listed())") }
    let cause = update?.contents.mode == .enforce ? "as soon as their apps fetch it" : "when it expires"
    return "Users \(clauses.listed()) from \(lockout.isoDay), \(cause), unless the servers or a later update mend that."
  }
}

extension UpdateReport {
  fileprivate var json: DocumentValue {
    let domains = contents.domains.map { domain in
      let pins = domain.entries.map {
        DocumentValue.object(["sha256": .string($0.pin), "kind": .string($0.kind.rawValue)])
      }
      return DocumentValue.object([
        "domain": .string(domain.name), "includeSubdomains": .bool(domain.includeSubdomains), "pins": .array(pins),
      ])
    }
    return .object([
      "app": .string(contents.app), "serial": .number(contents.serial), "mode": .string(contents.mode.rawValue),
      "issued": .string(contents.issued.isoTime), "expires": .string(contents.expiry.isoTime), "kid": .string(keyID),
      "domains": .array(domains), "revokedKeys": .strings(contents.revokedKeys),
      "sealingKeys": .strings(contents.sealingKeys.map(\.id)),
    ])
  }

  fileprivate func write(to text: inout TerminalText) {
    text.add(field: "app", contents.app)
    text.add(field: "serial", String(contents.serial))
    text.add(field: "mode", contents.mode.rawValue)
    text.add(field: "valid", "\(contents.issued.isoTime) to \(contents.expiry.isoTime)")
    text.add(field: "signed by", keyID)
    for domain in contents.domains {
      let pins = domain.entries.isEmpty ? "not pinned" : domain.entries.count.counted("pin")
      text.add(field: "domain", "\(domain.name)\(domain.includeSubdomains ? " and its subdomains" : ""): \(pins)")
    }
    for thumbprint in contents.revokedKeys { text.add(field: "revokes", thumbprint) }
    for key in contents.sealingKeys { text.add(field: "sealing key", key.id) }
  }
}

extension TerminalText {
  fileprivate mutating func add(field: String, _ value: String) { add(Span(field.padded(to: 13), .faint), Span(value)) }
}
