import Foundation
import PinwatchClient
import PinwatchSimulation
import PinwatchSupport
import Testing

@Suite struct KeychainTests {
  private struct Session: Codable, Equatable {
    let user: String
    let secret: Data
  }

  private let phone: SimulatedPhone
  private let token = Keychain.Item<String>("token")

  init() throws {
    phone = try SimulatedPhone()
  }

  private func launch(group: String? = nil) -> Keychain { Keychain(accessGroup: group, on: phone.launch()) }

  private func set(_ change: (inout SimulatedKeychain.State) -> Void) { phone.keychain.state.withLock(change) }

  private func reason(_ work: () async throws -> Any?) async throws -> KeychainError.Reason {
    try await failure(KeychainError.self) { try await work() as Any }.reason
  }

  @Test func aValueIsWrittenReplacedAndDeleted() async throws {
    let item = Keychain.Item<Session>("session")
    let session = Session(user: "zoë", secret: Data([0, 255]))
    #expect(try await launch().read(item) == nil)
    try await launch().write(Session(user: "", secret: Data()), to: item)
    try await launch().write(session, to: item)
    #expect(try await launch().read(item) == session)
    for _ in 0..<2 { try await launch().delete(item) }
    #expect(try await launch().read(item) == nil)
  }

  @Test func lockedIsNotAbsent() async throws {
    let keychain = launch()
    try await keychain.write("secret", to: token)
    set { $0.lock = .locked }
    #expect(try await reason { try await keychain.read(token) } == .locked)
    #expect(try await reason { try await keychain.write("other", to: token) } == .locked)
    set { $0.lock = .unlocked }
    #expect(try await keychain.read(token) == "secret")
  }

  @Test func writingChangesTheClass() async throws {
    let background = Keychain.Item<String>("token", protection: .afterFirstUnlock)
    try await launch().write("secret", to: token)
    try await launch().write("secret", to: background)
    set { $0.lock = .locked }
    #expect(try await launch().read(background) == "secret")
  }

  @Test func aWriterThatLosesTheRaceToAddUpdates() async throws {
    try await launch().write("first", to: token)
    set { $0.nextUpdates = [.itemNotFound] }
    try await launch().write("second", to: token)
    #expect(try await launch().read(token) == "second")
  }

  @Test func anItemThatIsNeitherFoundNorAbsentIsReplaced() async throws {
    let item = Keychain.Item<String>("card", protection: .biometry)
    try await launch().write("ended", to: item)
    set { $0.nextUpdates = [.itemNotFound, .itemNotFound] }
    try await launch().write("4242", to: item)
    #expect(try await launch().read(item) == "4242")
  }

  @Test func anotherTypeIsAnErrorThatShowsNoSecret() async throws {
    try await launch().write("hunter2", to: token)
    let error = try await failure(KeychainError.self) { try await launch().read(Keychain.Item<Int>("token")) as Any }
    #expect(error.reason == .unreadable)
    #expect(!String(reflecting: error).contains("hunter2"))
  }

  @Test func aBiometricItemIsReleasedOnlyByTheUser() async throws {
    let item = Keychain.Item<String>("card", protection: .biometry)
    try await launch().write("4242", to: item)
    #expect(try await launch().read(item, prompt: "Pay") == "4242")
    set { $0.userAnswer = .userCancelled }
    #expect(try await reason { try await launch().read(item) } == .cancelled)
    set { $0.userAnswer = .authenticationFailed }
    #expect(try await reason { try await launch().read(item) } == .notAuthenticated)
    #expect(phone.keychain.state.current.prompts == ["Pay", nil, nil])
  }

  @Test func anEarlierInstallsItemsAreWipedButNotSharedOnes() async throws {
    try await launch().write("mine", to: token)
    try await launch(group: "group.shop").write("ours", to: token)
    try phone.reinstall()
    #expect(try await launch().read(token) == nil)
    #expect(try await launch(group: "group.shop").read(token) == "ours")
  }

  @Test func anExtensionsFirstLaunchLeavesTheAppsItems() async throws {
    try await launch().write("mine", to: token)
    #expect(
      try await Keychain(accessGroup: nil, on: phone.launch(bundleID: "test.example.shop.share")).read(token) == nil)
    #expect(try await launch().read(token) == "mine")
  }

  @Test func aWipeThatCannotBeDoneYetIsNotForgotten() async throws {
    try await launch().write("old", to: token)
    try phone.reinstall()
    set { $0.lock = .beforeFirstUnlock }
    #expect(try await reason { try await launch().read(token) } == .locked)
    set { $0.lock = .unlocked }
    #expect(try await launch().read(token) == nil)
  }

  @Test func aMarkerThatCannotBeReadWipesNothing() async throws {
    try await launch().write("mine", to: token)
    let marker = try #require(
      try FileManager.default.contentsOfDirectory(at: phone.folder, includingPropertiesForKeys: nil).first)
    try FileManager.default.removeItem(at: marker)
    try FileManager.default.createDirectory(at: marker, withIntermediateDirectories: false)
    #expect(try await reason { try await launch().read(token) } == .system)
    #expect(phone.keychain.state.current.items.count == 1)
  }

  @Test func theFirstLaunchWipesNothingThatItWrote() async throws {
    let device = phone.launch()
    let results = await concurrently(100) { index in
      try await Keychain(accessGroup: nil, on: device).write(index, to: Keychain.Item("item \(index)"))
    }
    for result in results { try result.get() }
    #expect(phone.keychain.state.current.items.count == 100)
  }
}
