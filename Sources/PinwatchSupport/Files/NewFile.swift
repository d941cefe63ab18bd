#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Writes a file that must not take the place of another, such as a key.
package enum NewFile {
  /// The system makes the test for an existing file, so no other run can come in between, and no link is followed.
  /// - Parameter isSecret: Whether only its owner may read it, from the moment at which it exists.
  package static func write(_ bytes: [UInt8], to path: String, isSecret: Bool) throws(PinwatchError) {
    let descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, isSecret ? 0o600 : 0o666)
    guard descriptor >= 0 else { throw AtomicFile.unwritable(path, code: errno) }
    defer { close(descriptor) }

    guard writeAll(bytes, to: descriptor), SystemCalls.flushToDrive(descriptor) else {
      let code = errno
      remove(path)
      throw AtomicFile.unwritable(path, code: code)
    }
    AtomicFile.sync(folder: Paths.folder(of: path))
  }

  /// Takes back a file that this run has just written.
  package static func remove(_ path: String) { unlink(path) }
}
