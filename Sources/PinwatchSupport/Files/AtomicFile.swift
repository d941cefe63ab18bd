#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif
#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Writes a file so that a reader, or a crash, sees either the old contents or the new.
package enum AtomicFile {
  /// Creates missing folders, writes through a link, and keeps the permissions of a file that it replaces. It keeps the
  /// owner and the group too, as far as this user may give a file away.
  /// - Parameter mustKeepOwner: Whether to leave the file as it is, if it would get another owner or group.
  package static func write(_ bytes: [UInt8], to path: String, mustKeepOwner: Bool = false) throws(PinwatchError) {
    let destination = Paths.resolved(path) ?? path
    let existing = Files.status(of: destination)
    // Renaming over a device or a pipe would destroy it.
    if let existing, !existing.isRegularFile {
      throw unwritable(path, code: existing.isFolder ? EISDIR : EINVAL)
    }
    let folder = Paths.folder(of: destination)
    // If this fails, so does the draft, which says why.
    try? FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
    DraftFile.removeAbandoned(in: folder)

    guard let draft = DraftFile(in: folder) else { throw unwritable(path, code: errno) }
    defer { draft.close() }
    if let existing {
      // A change of owner clears the set-id bits, so it comes first.
      if !draft.takeOwner(of: existing), mustKeepOwner { throw wouldChangeOwner(path) }
      fchmod(draft.descriptor, existing.permissions)
    }
    guard writeAll(bytes, to: draft.descriptor), SystemCalls.flushToDrive(draft.descriptor), draft.move(to: destination)
    else {
      throw unwritable(path, code: errno)
    }
    // The new name is durable only once its folder is.
    sync(folder: folder)
  }

  static func sync(folder: String) {
    let descriptor = open(folder, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return }
    _ = SystemCalls.flushToDrive(descriptor)
    close(descriptor)
  }

  static func unwritable(_ path: String, code: Int32) -> PinwatchError {
    PinwatchError(
      .cannotWrite, "cannot be written: \(describe(errno: code))", at: Location(file: path),
      hint: "check the folder's permissions and free space, or choose another place")
  }

  private static func wouldChangeOwner(_ path: String) -> PinwatchError {
    PinwatchError(
      .cannotWrite, "the file was left as it is, because it would get another owner or group", at: Location(file: path),
      hint: "run pinwatch as the file's owner, and as a member of its group")
  }
}
