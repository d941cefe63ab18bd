import PinwatchAttest
import PinwatchFormats
import PinwatchLab
import PinwatchServerStore
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The promise that a file that a released `SQLiteAttestStore` wrote opens whole in the server.
@Suite struct ReleasedStoreTests {
  private static let dumps =
    ((try? FileManager.default.contentsOfDirectory(atPath: "\(repository)/Tests/Stored")) ?? [])
    .map { "\(repository)/Tests/Stored/\($0)/files/attest-store.sql" }.filter(Files.exists)

  @Test func everyRowStaysAndEveryKeyIsRead() async throws {
    try #require(!Self.dumps.isEmpty)
    for dump in Self.dumps {
      let deployment = try deploy()
      try deployment.query(".read \(dump)")
      let everything = "SELECT * FROM keys; SELECT * FROM tokens; PRAGMA user_version"
      let before = try deployment.query(everything)
      let store = try await ServerStore.open(deployment.store, environment: .production)
      var read: [EnrolledKey?] = []
      let names = try deployment.query("SELECT id, environment FROM keys").split(separator: "\n").map { row in
        let (id, environment) = try #require(row.splitOnce(at: "|"))
        return try (#require(Data(base64Encoded: id)), #require(AttestEnvironment(rawValue: environment)))
      }
      for (id, environment) in names { read.append(try await store.key(withID: id, in: environment)) }
      await store.close()
      #expect(try deployment.query(everything) == before)

      let library = try SQLiteAttestStore(path: deployment.store)
      #expect(read.count > 1 && !read.contains(nil))
      for ((id, environment), key) in zip(names, read) {
        #expect(try await library.key(withID: id, in: environment) == key)
      }
    }
  }

  @Test func theLibraryAndTheServerCanShareALiveFile() async throws {
    let deployment = try deploy()
    let roots = try AttestRoots.forTesting(
      attestation: Data(deployment.authority.attestationRoot.der), receipt: Data(deployment.authority.receiptRoot.der))
    let store = try SQLiteAttestStore(path: deployment.store)
    let library = AttestService(
      verifier: AttestVerifier(appID: LabDevice.appID), environment: .production, roots: roots, store: store)
    let install = try LabInstall(deployment.authority, account: "ann")
    let challenge = try await library.enrolmentChallenge(account: "ann")
    try await library.enrol(
      attestation: Data(install.device.attest(challenge: challenge)), keyID: Data(install.device.keyID),
      challenge: challenge,
      account: "ann")
    let server = try deployment.start()
    try install.renewToken(on: server)
    #expect(try server.judge(install.question()) == "200 verified")
    #expect(try await store.keys(account: "ann").map(\.counter) == [1])
  }
}
