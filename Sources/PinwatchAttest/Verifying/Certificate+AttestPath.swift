import PinwatchPKI
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Certificate {
  /// Requires a path to `root` on which every certificate is in date. It asks for no purpose and no key identifiers,
  /// since Apple's leaves have neither. Returns the paths that are in date.
  @discardableResult
  func checkPath(through others: [Certificate], to root: Certificate, at time: Date) throws(AttestFailure)
    -> [CertificatePath]
  {
    try require(
      others.count <= Limits.attestationCertificates, .malformed,
      "it holds more than the limit of \(Limits.attestationCertificates) certificates")
    let store = TrustStore(name: root.name, roots: [root])
    // The builder is a new one each time, because it remembers signatures and these certificates are a stranger's.
    let search = PathBuilder().search(from: self, through: others, to: store)
    guard let firstPath = search.paths.first else {
      let detail = search.rejections.first.map { ": \($0)" } ?? ""
      throw AttestFailure(.chain, "its certificates do not lead to \(root.name.quoted)\(detail)")
    }

    let pathsInDate = search.paths.filter { path in path.certificates.allSatisfy { $0.isInDate(at: time) } }
    if pathsInDate.isEmpty, let stale = firstPath.certificates.first(where: { !$0.isInDate(at: time) }) {
      throw AttestFailure(
        .certificateTime,
        "the certificate \(stale.name.quoted) is valid from \(stale.notBefore.isoTime) to \(stale.notAfter.isoTime), "
          + "and the time is \(time.isoTime)")
    }
    return pathsInDate
  }
}
