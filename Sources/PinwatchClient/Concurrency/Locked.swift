import Foundation

/// A value behind a lock. The standard library's `Mutex` needs iOS 18.
final class Locked<Value>: @unchecked Sendable {
  private let lock: NSLock = NSLock()
  private var value: Value

  init(_ value: Value) {
    self.value = value
  }

  func withLock<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
    try lock.withLock { try body(&value) }
  }
}
