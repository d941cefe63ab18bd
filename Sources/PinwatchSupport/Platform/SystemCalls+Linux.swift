#if os(Linux)
  import Glibc

  /// The calls that differ between the systems. `SystemCalls+Darwin.swift` has the same members.
  package enum SystemCalls {
    package static let habits: SystemHabits = .linux
    package static let streamSocketType: Int32 = Int32(SOCK_STREAM.rawValue)
    /// What `getrlimit` calls the limit on open files.
    package static let descriptorLimit: __rlimit_resource_t = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)

    /// For `posix_spawnattr_init` to fill.
    package static var blankSpawnAttributes: posix_spawnattr_t { posix_spawnattr_t() }
    /// For `posix_spawn_file_actions_init` to fill.
    package static var blankSpawnActions: posix_spawn_file_actions_t { posix_spawn_file_actions_t() }

    /// The running program's file, with links followed.
    package static var executablePath: String? { Paths.resolved("/proc/self/exe") }

    /// False if the system has no thread to give.
    static func startDetachedThread(for job: UnsafeMutableRawPointer) -> Bool {
      var thread = pthread_t()
      guard pthread_create(&thread, nil, { ThreadJob.run($0) }, job) == 0 else { return false }
      pthread_detach(thread)
      return true
    }

    /// A new file that has no name until it is linked from `/proc/self/fd`. Nil where that cannot be had.
    static func openUnnamedFile(in folder: String) -> Int32? {
      // This is O_TMPFILE, which Glibc does not offer to Swift.
      let unnamed: Int32 = 0o20_000_000 | O_DIRECTORY
      guard Files.isFolder(DraftFile.ownDescriptors) else { return nil }
      let descriptor = open(folder, unnamed | O_WRONLY | O_CLOEXEC, 0o666)
      return descriptor >= 0 ? descriptor : nil
    }

    /// Returns once the file would outlast a power cut, or false with `errno` set.
    static func flushToDrive(_ descriptor: Int32) -> Bool { fsync(descriptor) == 0 }

    static func modificationTime(of file: stat) -> time_t { file.st_mtim.tv_sec }
  }
#endif
