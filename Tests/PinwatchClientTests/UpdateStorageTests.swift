import Foundation
import PinwatchClient
import PinwatchCore
import PinwatchPKI
import PinwatchSimulation
import Testing

@Suite struct UpdateStorageTests {
  private let lab: PinningFixture

  init() throws {
    lab = try PinningFixture()
  }

  private var file: URL { lab.phone.folder.appending(path: "updates.json") }

  @Test func aStoredUpdateIsVerifiedAtEachLaunch() async throws {
    let genuine = try lab.update(7, pinning: lab.harbour)
    try await lab.deliver(genuine, to: lab.launch())
    let forged = try lab.update(7, pinning: lab.harbour, mode: .off).dropLast(86) + genuine.suffix(86)
    let stored = try String(contentsOf: file, encoding: .utf8)
    try Data(Array(stored.utf8).replacing(genuine, with: forged)).write(to: file)
    #expect(try lab.launch().status.mode == .enforce)
    #expect(try lab.launch().status.serial == nil)
  }

  @Test func aDamagedFileDoesNotBlockUpdates() async throws {
    try await lab.deliver(lab.update(7, pinning: lab.harbour), to: lab.launch())
    try Data(contentsOf: file).dropLast(9).write(to: file)
    try await lab.deliver(lab.update(8, pinning: lab.harbour), to: lab.launch())
    #expect(try lab.launch().status.serial == 8)
  }

  @Test func aFileThatCannotBeReadIsNotTakenForAbsent() async throws {
    try await lab.deliver(lab.update(7, pinning: lab.harbour), to: lab.launch())
    let aside = file.appendingPathExtension("aside")
    try FileManager.default.moveItem(at: file, to: aside)
    try FileManager.default.createDirectory(at: file, withIntermediateDirectories: false)
    let pinning = try lab.launch()
    let error = try await failure(PinUpdateError.self) {
      try await lab.deliver(lab.update(3, pinning: lab.summit), to: pinning)
    }
    #expect(error.reason == .unavailable)
    try FileManager.default.removeItem(at: file)
    try FileManager.default.moveItem(at: aside, to: file)
    #expect(pinning.status.serial == 7)
  }

  @Test func aSecondPinningCannotUndoWhatTheFirstStored() async throws {
    let (first, second) = (try lab.launch(), try lab.launch())
    for pinning in [first, second] { try await lab.deliver(lab.update(1, pinning: lab.harbour), to: pinning) }
    let stolen = lab.everydayKey.publicKey.thumbprint(using: lab.phone.cryptography)
    let rescue = try lab.update(5, pinning: lab.harbour, by: lab.offlineKey) { $0.revokedKeys = [stolen] }
    try await lab.deliver(rescue, to: first)
    let refused: [([UInt8], PinUpdateError.Reason)] = [
      (try lab.update(4, pinning: lab.summit, by: lab.offlineKey), .rollback),
      (try lab.update(9, pinning: lab.summit), .signature),
    ]
    for (update, reason) in refused {
      #expect(try await failure(PinUpdateError.self) { try await lab.deliver(update, to: second) }.reason == reason)
    }
    #expect(try [second, lab.launch()].map(\.status.serial) == [5, 5])
  }

  @Test func anOlderFileDoesNotRollARunningAppBack() async throws {
    let pinning = try lab.launch()
    try await lab.deliver(lab.update(1, pinning: lab.harbour), to: pinning)
    let older = try Data(contentsOf: file)
    try await lab.deliver(lab.update(7, pinning: lab.harbour), to: pinning)
    try older.write(to: file)
    let error = try await failure(PinUpdateError.self) {
      try await lab.deliver(lab.update(3, pinning: lab.summit), to: pinning)
    }
    #expect(error.reason == .rollback)
  }

  @Test func aKillAtAnyStepLeavesTheOldUpdateOrTheNew() async throws {
    var serial: Int64 = 1
    var outcomes: Set<Bool> = []
    try await lab.deliver(lab.update(serial, pinning: lab.harbour), to: lab.launch())
    for steps in 0..<20 {
      let lifeline = Lifeline(steps: steps)
      _ = try? await lab.deliver(lab.update(serial + 1, pinning: lab.harbour), to: lab.launch(lifeline: lifeline))
      let held = try #require(try lab.launch().status.serial)
      #expect(held == serial + 1 || (lifeline.isCut && held == serial))
      outcomes.insert(held == serial)
      serial = held
    }
    #expect(outcomes == [true, false])
  }
}
