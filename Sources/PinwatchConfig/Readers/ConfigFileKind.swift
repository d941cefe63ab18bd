import PinwatchFormats
import PinwatchSupport

/// The kinds of file that pins are read from. This is the one place that recognises them, and it goes by content.
///
/// To read another kind, add a case and its test here. The compiler then asks for its reader in `ConfigFile`.
enum ConfigFileKind: Equatable {
  /// An Info.plist, with Apple's keys, TrustKit's or both.
  case propertyList(PropertyList)
  case networkSecurityConfig
  /// It holds no pins, but leads to the files that do.
  case androidManifest
  /// Cordova's `config.xml`.
  case cordova
  /// A pin-set or Expo's `app.json`, which only their keys tell apart.
  case json
  case update

  /// How far into a file the first character of JSON is looked for.
  private static let jsonSearchLength: Int = 4 << 10
  /// How much of a file is read to get past the preprocessor's directives at its start.
  private static let directiveSearchLength: Int = 64 << 10

  init?(recognising bytes: [UInt8]) {
    if UpdateFile.recognises(bytes) {
      self = .update
    } else if let form = PropertyList(recognising: bytes) ?? Self.formBehindDirectives(in: bytes) {
      // An OpenStep property list starts with a brace, so this test has to come before that for JSON.
      self = .propertyList(form)
    } else if let rootName = XMLFile.rootName(in: bytes) {
      switch rootName {
      case AndroidReader.rootName: self = .networkSecurityConfig
      case AndroidManifest.rootName: self = .androidManifest
      case CordovaReader.rootName: self = .cordova
      default: return nil
      }
    } else if Self.startsAsJSON(bytes) {
      self = .json
    } else {
      return nil
    }
  }

  private static func formBehindDirectives(in bytes: [UInt8]) -> PropertyList? {
    PreprocessorText(Array(bytes.prefix(directiveSearchLength))).flatMap { PropertyList(recognising: $0.firstBranches) }
  }

  /// With an object, an array or a comment.
  private static func startsAsJSON(_ bytes: [UInt8]) -> Bool {
    guard let first = Array(bytes.prefix(jsonSearchLength)).normalisedText.text.trimmed.first else { return false }
    return "{[/".contains(first)
  }
}
