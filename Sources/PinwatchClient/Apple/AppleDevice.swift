#if canImport(Security)
  import Darwin
  import Foundation

  /// The device on which the app is running.
  struct AppleDevice: Device {
    static let current: AppleDevice = AppleDevice()

    let app: AppInfo = AppInfo(bundle: .main)
    let cryptography: any DeviceCryptography = AppleCryptography()
    let keychain: any SystemKeychain = AppleKeychain()
    let apple: any AppleServices = AppleAttestation()
    let files: any FileStore
    let network: any DeviceNetwork = AppleNetwork()
    let clock: any DeviceClock = SystemClock()
    let queues: ProcessQueues = ProcessQueues()

    private init() {
      // Outside a sandbox, the apps of a Mac share this folder.
      files = FolderStore(URL.applicationSupportDirectory.appending(path: "\(app.bundleID).pinwatch"))
    }

    var isBeingDebugged: Bool {
      var name: [Int32] = [CTL_KERN, KERN_PROC, KERN_PROC_PID, ProcessInfo.processInfo.processIdentifier]
      var process = kinfo_proc()
      var size = MemoryLayout<kinfo_proc>.stride
      return sysctl(&name, 4, &process, &size, nil, 0) == 0 && process.kp_proc.p_flag & P_TRACED != 0
    }
  }

  private struct SystemClock: DeviceClock {
    var now: Date { Date() }

    func sleep(seconds: TimeInterval) async throws { try await Task.sleep(for: .seconds(seconds)) }
  }

  extension AppInfo {
    fileprivate init(bundle: Bundle) {
      #if os(macOS)
        let platform = "MACOS"
      #else
        let platform = "IOS"
      #endif
      let system = ProcessInfo.processInfo.operatingSystemVersion
      self.init(
        bundleID: bundle.bundleIdentifier ?? ProcessInfo.processInfo.processName,
        version: bundle.object(forInfoDictionaryKey: "CFBundleShortVersionString") as? String ?? "0",
        build: bundle.object(forInfoDictionaryKey: "CFBundleVersion") as? String ?? "0", platform: platform,
        platformVersion: "\(system.majorVersion).\(system.minorVersion).\(system.patchVersion)")
    }
  }
#endif
