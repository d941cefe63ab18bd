import Foundation
import PinwatchClient
import PinwatchSupport

/// Kills one launch of the app at a chosen step. There is a step just before and just after everything that it does to
/// the Keychain, its files, Apple or the network, and a dead launch can do none of those.
package final class Lifeline: Sendable {
  package struct Killed: Error {}

  private let stepsLeft: Locked<Int>

  package var isCut: Bool { stepsLeft.withLock { $0 < 0 } }

  package init(steps: Int = .max) {
    stepsLeft = Locked(steps)
  }

  func around<Value>(_ effect: () throws -> Value) throws -> Value {
    try step()
    let value = try effect()
    try step()
    return value
  }

  func aroundCall<Value>(_ effect: () async throws -> Value) async throws -> Value {
    try step()
    let value = try await effect()
    try step()
    return value
  }

  private func step() throws {
    stepsLeft.withLock { $0 -= 1 }
    if isCut { throw Killed() }
  }
}

/// A part of the phone, as one launch reaches it.
struct Mortal<Part: Sendable>: Sendable {
  private let part: Part
  private let lifeline: Lifeline

  init(_ part: Part, _ lifeline: Lifeline) {
    self.part = part
    self.lifeline = lifeline
  }
}

extension Mortal: FileStore where Part: FileStore {
  func read(_ name: String) throws -> Data? { try lifeline.around { try part.read(name) } }
  func write(_ data: Data, to name: String) throws { try lifeline.around { try part.write(data, to: name) } }
}

extension Mortal: SystemKeychain where Part: SystemKeychain {
  func copy(_ query: KeychainQuery, prompt: String?) -> (status: KeychainStatus, data: Data?) {
    (try? lifeline.around { part.copy(query, prompt: prompt) }) ?? (.notAvailable, nil)
  }

  func add(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus {
    (try? lifeline.around { part.add(query, data: data, protection: protection) }) ?? .notAvailable
  }

  func update(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus {
    (try? lifeline.around { part.update(query, data: data, protection: protection) }) ?? .notAvailable
  }

  func delete(_ query: KeychainQuery) -> KeychainStatus {
    (try? lifeline.around { part.delete(query) }) ?? .notAvailable
  }
}

extension Mortal: AppleServices where Part: AppleServices {
  var supportsAppAttest: Bool { part.supportsAppAttest }
  var supportsDeviceCheck: Bool { part.supportsDeviceCheck }

  func generateKey() async throws -> String { try await lifeline.aroundCall { try await part.generateKey() } }

  func attestKey(_ keyID: String, clientDataHash: Data) async throws -> Data {
    try await lifeline.aroundCall { try await part.attestKey(keyID, clientDataHash: clientDataHash) }
  }

  func generateAssertion(_ keyID: String, clientDataHash: Data) async throws -> Data {
    try await lifeline.aroundCall { try await part.generateAssertion(keyID, clientDataHash: clientDataHash) }
  }

  func deviceCheckToken() async throws -> Data { try await part.deviceCheckToken() }
  func appTransaction() async throws -> SignedAppTransaction { try await part.appTransaction() }
}
