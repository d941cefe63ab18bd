import PinwatchFormats
import PinwatchModel
import PinwatchSupport

/// Sorts all that is directly in a folder into the configs to read and the rest, so that nothing is passed over.
package struct FolderSurvey {
  /// How much of a file is looked at to tell whether it could be a config.
  private static let previewLength: Int = 4 << 10
  /// What a pin-set and an Info.plist that matters have somewhere in their text, whether or not they parse.
  private static let telltales: [String] = [
    "\"domains\"", "NSAppTransportSecurity", "NSPinnedDomains", "TSKConfiguration",
  ]
  private static let mergeConflictMarker: String = "<<<<<<< "

  /// The Info.plist files of the app that the folder is, or is the source of. The app's own comes first.
  package private(set) var appPlists: [String] = []
  package private(set) var configFiles: [String] = []
  private(set) var omissions: [Omission] = []

  package var holdsNoConfig: Bool { appPlists.isEmpty && configFiles.isEmpty }

  package static func survey(_ folder: String, in tree: any FileTree) throws(PinwatchError) -> FolderSurvey {
    var survey = FolderSurvey()
    survey.appPlists = AppBundle.plists(ofBundle: folder, in: tree)
    if [".app", ".appex", ".xcarchive"].contains(where: tree.realName(ofFolder: folder).hasSuffix) {
      guard survey.appPlists.isEmpty else { return survey }
      throw PinwatchError(
        .badInput, "the bundle holds no app's Info.plist", at: tree.location(of: folder), hint: "build it again")
    }

    let known = survey.appPlists
    // In a folder of pin-sets every JSON file has to be one. A project has JSON of all kinds.
    let visibleJSON = try tree.files(in: folder) { $0.lowercased().hasSuffix(".json") }
    let isForPinSets = known.isEmpty || tree.realName(ofFolder: folder) == "Pins"
    let required = Set(isForPinSets ? visibleJSON : [])

    for path in tree.names(in: folder).map({ Paths.join(folder, $0) }) where !known.contains(path) {
      if tree.isFolder(path) {
        guard !known.contains(where: { $0.hasPrefix(path + "/") }) else { continue }
        survey.omissions.append(
          Omission(.file, path + "/", reason: "a folder inside another is read only if it is named"))
      } else if required.contains(path) {
        survey.configFiles.append(path)
      } else {
        survey.sort(path, in: tree)
      }
    }
    return survey
  }

  /// Goes by content alone: a pin-set is read whatever its name.
  private mutating func sort(_ path: String, in tree: any FileTree) {
    guard let preview = tree.head(of: path, count: Self.previewLength) else {
      omissions.append(Omission(.file, path, reason: "not a file that can be read"))
      return
    }
    if Self.holdsConfig(path, startingWith: preview, in: tree) {
      configFiles.append(path)
    } else {
      omissions.append(Omission(.file, path, reason: "not a pin-set or another config"))
    }
  }

  static func holdsConfig(_ path: String, startingWith preview: [UInt8], in tree: any FileTree) -> Bool {
    switch ConfigFileKind(recognising: preview) {
    case .networkSecurityConfig, .update:
      return true
    case .json, .propertyList:
      return hasTelltale(path, in: tree)
    case .androidManifest, .cordova:
      return false
    case nil:
      return preview.normalisedText.starts(with: mergeConflictMarker.utf8) && hasTelltale(path, in: tree)
    }
  }

  private static func hasTelltale(_ path: String, in tree: any FileTree) -> Bool {
    let bytes = (tree.head(of: path, count: Limits.configBytes) ?? []).normalisedText

    // pinwatch's own reports list domains too.
    guard !bytes.holds("\"schemaVersion\"") else { return false }
    return telltales.contains(where: bytes.holds) || (bytes.holds("\"pins\"") && bytes.holds("\"sha256\""))
  }
}
