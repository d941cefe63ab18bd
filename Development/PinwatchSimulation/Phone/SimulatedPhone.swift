import Foundation
import PinwatchClient
import PinwatchLab
import PinwatchSupport

/// What outlasts a launch of the app: the Keychain, the keys in the hardware, the app's files and the network around it.
package final class SimulatedPhone: Sendable {
  package static let bundleID: String = "test.example.shop"

  package let clock: SimulatedClock
  package let keychain: SimulatedKeychain = SimulatedKeychain()
  package let cryptography: SimulatedCryptography = SimulatedCryptography()
  package let apple: SimulatedApple
  package let internet: SimulatedInternet = SimulatedInternet()
  package let isBeingDebugged: Locked<Bool> = Locked(false)
  private let workspace: Workspace

  /// Where the library keeps its files.
  package var folder: URL { URL(filePath: workspace.path(of: "container")) }

  package init() throws {
    clock = SimulatedClock()
    apple = try SimulatedApple(clock: clock)
    workspace = try Workspace()
  }

  /// A new process of the app.
  package func launch(bundleID: String = SimulatedPhone.bundleID, lifeline: Lifeline = Lifeline()) -> any Device {
    Launch(phone: self, bundleID: bundleID, lifeline: lifeline)
  }

  /// The app's files and its App Attest keys go, and its Keychain items stay.
  package func reinstall() throws {
    try FileManager.default.removeItem(at: folder)
    apple.loseKeys()
  }

  /// The files and the Keychain come back from a backup, and no key in the hardware does.
  package func restore() {
    apple.loseKeys()
    cryptography.eraseSecureEnclave()
  }
}

private struct Launch: Device {
  let app: AppInfo
  let cryptography: any DeviceCryptography
  let keychain: any SystemKeychain
  let apple: any AppleServices
  let files: any FileStore
  let network: any DeviceNetwork
  let clock: any DeviceClock
  let queues: ProcessQueues = ProcessQueues()
  private let phone: SimulatedPhone

  var isBeingDebugged: Bool { phone.isBeingDebugged.withLock { $0 } }

  init(phone: SimulatedPhone, bundleID: String, lifeline: Lifeline) {
    self.phone = phone
    app = AppInfo(bundleID: bundleID, version: "3.0", build: "412", platform: "IOS", platformVersion: "18.2.0")
    cryptography = phone.cryptography
    clock = phone.clock
    keychain = Mortal(phone.keychain, lifeline)
    apple = Mortal(phone.apple, lifeline)
    files = Mortal(FolderStore(phone.folder), lifeline)
    network = SimulatedNetwork(internet: phone.internet, lifeline: lifeline)
  }
}
