/// Bounds on what a file or a server can make pinwatch spend. `docs/commands.md` lists them for users.
package enum Limits {
  // Key and certificate files.
  package static let keyFileBytes: Int = 16 << 20
  package static let unlockingSeconds: Int = 30

  // Configs, and the documents and archives that hold them.
  package static let configBytes: Int = 32 << 20
  package static let nestingDepth: Int = 64
  package static let values: Int = 2_000_000
  package static let attributes: Int = 1_000
  package static let pins: Int = 500_000
  /// Of one list, in a finding that is repeated for every host.
  package static let pinsShown: Int = 100
  package static let archiveEntries: Int = 200_000
  package static let archiveDirectoryBytes: Int = 64 << 20

  // Repositories and built apps.
  package static let projectFiles: Int = 1_000_000
  package static let sourceFileBytes: Int = 2 << 20
  /// The steps that working out one file's constants and loops may take.
  package static let evaluationSteps: Int = 2_000_000
  package static let variants: Int = 1_000
  package static let resourceTableBytes: Int = 64 << 20
  package static let programBytes: Int = 512 << 20
  package static let inflatedAppBytes: Int = 2_048 << 20
  /// How much of a streamed file is read at once.
  package static let pieceBytes: Int = 64 << 10
  /// Of a profile, a privacy manifest, or the entitlements in a signature.
  package static let bundleDocumentBytes: Int = 4 << 20
  package static let nestedArchiveBytes: Int = 32 << 20
  package static let nestedArchiveDepth: Int = 3
  package static let slices: Int = 32
  package static let importedSymbols: Int = 1_000_000

  // Hosts, what they serve, and building paths from it.
  package static let hosts: Int = 100_000
  package static let servedCertificates: Int = 32
  package static let servedChainBytes: Int = 256 << 10
  package static let pathLength: Int = 15
  package static let paths: Int = 100
  package static let signatureChecks: Int = 1_000
  package static let issuerFetches: Int = 10
  package static let fetchedIssuerBytes: Int = 64 << 10

  // Certificate Transparency, and replies over HTTP.
  package static let scts: Int = 64
  package static let replyBytes: Int = 32 << 20
  package static let replyHeaderBytes: Int = 256 << 10
  package static let loggedCertificates: Int = 10_000

  // Failure reports. Their chains have the limits of a served one.
  package static let reportsInFile: Int = 10_000
  package static let pinsInReport: Int = 1_000

  // App Attest.
  package static let attestationBytes: Int = 64 << 10
  package static let attestationCertificates: Int = 5
  package static let cborDepth: Int = 8
}
