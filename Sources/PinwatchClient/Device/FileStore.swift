import Foundation

/// Small files that hold no secret, and that can be read while the device is locked.
package protocol FileStore: Sendable {
  /// Nil only if there is no such file. It throws if that cannot be told.
  func read(_ name: String) throws -> Data?
  /// Replaces the file whole, or not at all.
  func write(_ data: Data, to name: String) throws
}

package struct FolderStore: FileStore {
  private let folder: URL

  package init(_ folder: URL) {
    self.folder = folder
  }

  package func read(_ name: String) throws -> Data? {
    do {
      return try Data(contentsOf: folder.appending(path: name))
    } catch CocoaError.fileReadNoSuchFile {
      return nil
    }
  }

  package func write(_ data: Data, to name: String) throws {
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    // With the default class, an app that is started before the first unlock could not read its pins.
    try data.write(to: folder.appending(path: name), options: [.atomic, .noFileProtection])
  }
}
