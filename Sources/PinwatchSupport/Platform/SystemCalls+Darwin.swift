#if canImport(Darwin)
  import Darwin
  import Foundation

  /// The calls that differ between the systems. `SystemCalls+Linux.swift` says what each is for.
  package enum SystemCalls {
    package static let habits: SystemHabits = .macOS
    package static let streamSocketType: Int32 = SOCK_STREAM
    package static let descriptorLimit: Int32 = RLIMIT_NOFILE

    package static var blankSpawnAttributes: posix_spawnattr_t? { nil }
    package static var blankSpawnActions: posix_spawn_file_actions_t? { nil }

    package static var executablePath: String? { Bundle.main.executablePath.flatMap(Paths.resolved) }

    static func startDetachedThread(for job: UnsafeMutableRawPointer) -> Bool {
      var thread: pthread_t?
      guard pthread_create(&thread, nil, { ThreadJob.run($0) }, job) == 0, let thread else { return false }
      pthread_detach(thread)
      return true
    }

    static func openUnnamedFile(in folder: String) -> Int32? { nil }

    /// Here `fsync` stops at the drive's own cache. It is all that some network volumes offer.
    static func flushToDrive(_ descriptor: Int32) -> Bool {
      fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0
    }

    static func modificationTime(of file: stat) -> time_t { file.st_mtimespec.tv_sec }
  }
#endif
