import Foundation
import PinwatchClient
import PinwatchSupport

/// Gives the statuses that Apple documents for a locked device, a prompt, and items that are or are not there.
package final class SimulatedKeychain: SystemKeychain {
  package enum Lock: Sendable {
    case unlocked, locked, beforeFirstUnlock
  }

  package struct Item: Sendable {
    package var data: Data
    package var protection: Keychain.Protection
  }

  package struct State: Sendable {
    package var items: [KeychainQuery: Item] = [:]
    package var lock: Lock = .unlocked
    /// What comes of asking the user for Face ID.
    package var userAnswer: KeychainStatus = .success
    package var prompts: [String?] = []
    /// Statuses for the next updates, in place of making them.
    package var nextUpdates: [KeychainStatus] = []

    fileprivate func access(to protection: Keychain.Protection) -> KeychainStatus {
      let isOpen = lock == .unlocked || (lock == .locked && protection.availability == .afterFirstUnlock)
      return isOpen ? .success : .interactionNotAllowed
    }
  }

  package let state: Locked<State> = Locked(State())

  package func copy(_ query: KeychainQuery, prompt: String?) -> (status: KeychainStatus, data: Data?) {
    state.withLock { state in
      guard let item = state.items[query] else { return (.itemNotFound, nil) }
      var status = state.access(to: item.protection)
      if status == .success, item.protection.userCheck != nil {
        state.prompts.append(prompt)
        status = state.userAnswer
      }
      return (status, status == .success ? item.data : nil)
    }
  }

  package func add(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus {
    state.withLock { state in
      let status = state.items[query] == nil ? state.access(to: protection) : .duplicateItem
      if status == .success { state.items[query] = Item(data: data, protection: protection) }
      return status
    }
  }

  package func update(_ query: KeychainQuery, data: Data, protection: Keychain.Protection) -> KeychainStatus {
    state.withLock { state in
      guard state.nextUpdates.isEmpty else { return state.nextUpdates.removeFirst() }
      let status = state.items[query].map { state.access(to: $0.protection) } ?? .itemNotFound
      if status == .success { state.items[query] = Item(data: data, protection: protection) }
      return status
    }
  }

  package func delete(_ query: KeychainQuery) -> KeychainStatus {
    state.withLock { state in
      guard state.lock != .beforeFirstUnlock else { return .interactionNotAllowed }
      let found = state.items.keys.filter { query.account == nil ? $0.service == query.service : $0 == query }
      for key in found { state.items[key] = nil }
      return found.isEmpty ? .itemNotFound : .success
    }
  }
}
