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

/// The promise that what `SQLiteAttestStore` or the server itself has stored opens whole in the server.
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

  @Test(arguments: Store.allCases)
  func everyTableOfFormat1IsRead(kind: Store) async throws {
    let deployment = try deploy(kind)
    for name in [kind.rawValue, "rows"] {
      try deployment.query(Files.read("\(repository)/Tests/Stored/server-store-1/\(name).sql", limit: .max).text)
    }
    let store = try await ServerStore.open(deployment.store, environment: .production)
    let (now, id) = (Date(timeIntervalSince1970: 1_800_000_000), Data([1]))
    #expect(try await store.claimDueReceipt(appID: "T.app", at: now)?.counter == .max)
    #expect(try await store.addNonce(Data([4]), expiry: now, at: now) == .conflict)
    #expect(try await store.spendProof(-7, keyID: Data([9]), expiry: now) == .replayed)
    let standing = try await store.standing(ofKey: id)
    #expect(standing.isRevoked && standing.risk == 3)
    #expect(try await store.signer(thumbprint: "thumbprint", appID: "T.app", account: "ann")?.publicKey == Data([5]))
    #expect(try await store.tokenKeys().map(\.privateKey) == [Data([6])])
    #expect(try await store.use(allowance: 60, of: Data([7]), at: now) == now + 30.5)
    #expect(try await store.reportGroups(limit: 9).map(\.latest) == [Data("{}".utf8)])
    #expect(try await store.reportCounts(sinceHour: 0).map(\.count) == [12])
    let outcome = OutcomeKind(route: "/pay", app: "T.app", version: "412", reason: "missing")
    #expect(try await store.outcomes(sinceHour: 0) == [outcome: 9])
    await store.close()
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
