import Foundation

/// Everything that the library needs from the system. `Apple/` supplies the real one, and the tests a simulated one.
package protocol Device: Sendable {
  var app: AppInfo { get }
  var cryptography: any DeviceCryptography { get }
  var keychain: any SystemKeychain { get }
  var apple: any AppleServices { get }
  /// Unlike the Keychain, these files go when the app is deleted.
  var files: any FileStore { get }
  var network: any DeviceNetwork { get }
  var clock: any DeviceClock { get }
  /// One value for the whole process.
  var queues: ProcessQueues { get }
  var isBeingDebugged: Bool { get }
}

package protocol DeviceClock: Sendable {
  /// The user can set this to anything, so it can go backwards.
  var now: Date { get }
  func sleep(seconds: TimeInterval) async throws
}

extension Date {
  /// False for a time in the future too, so that setting the clock back cannot prolong a wait.
  func isWithin(_ seconds: TimeInterval, before now: Date) -> Bool {
    self <= now && now.timeIntervalSince(self) < seconds
  }
}
