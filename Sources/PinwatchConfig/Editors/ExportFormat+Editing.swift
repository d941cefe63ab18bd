import PinwatchFormats
import PinwatchSupport

extension ExportFormat {
  /// The file with its pins replaced, and all else as it was.
  package func edit(_ bytes: [UInt8], at location: Location, toHold config: AppConfig) throws(PinwatchError) -> [UInt8]
  {
    switch self {
    case .android:
      try Self.editAndroidConfig(bytes, at: location, toHold: config)
    case .plist:
      try Self.editPlist(bytes, at: location) { _ in [PlistWriter.security(for: config)] }
    case .trustkit:
      try Self.editPlist(bytes, at: location) { PlistWriter.trustKit(for: config, existing: $0) }
    case .okhttp, .swift, .curl, .pinset:
      throw Self.refusal(notBeing: "a property list", at: location)
    }
  }

  private static func editAndroidConfig(_ bytes: [UInt8], at location: Location, toHold config: AppConfig)
    throws(PinwatchError) -> [UInt8]
  {
    guard ConfigFileKind(recognising: bytes) == .networkSecurityConfig else {
      throw refusal(notBeing: "a network security config", at: location)
    }
    do {
      return AndroidEditor.edit(try XMLFile.parse(bytes), toHold: config)
    } catch {
      throw error.error(at: location)
    }
  }

  /// - Parameter entries: Makes what is to be merged in, given what the file holds.
  private static func editPlist(
    _ bytes: [UInt8], at location: Location, entries: (DocumentValue) -> [DocumentValue.Member]
  )
    throws(PinwatchError) -> [UInt8]
  {
    guard let form = PropertyList(recognising: bytes) else { throw refusal(notBeing: "a property list", at: location) }
    guard form != .openStep else {
      throw PinwatchError(
        .badInput, "an OpenStep property list cannot hold the Booleans that pins need", at: location,
        hint: "convert it: plutil -convert xml1 FILE")
    }
    do {
      let members = entries(try form.read(bytes))
      if form == .binary { return try PlistEditor.edit(binary: bytes, merging: members) }
      return try PlistEditor.edit(xml: XMLFile.parse(bytes), merging: members)
    } catch {
      throw error.error(at: location)
    }
  }

  private static func refusal(notBeing expected: String, at location: Location) -> PinwatchError {
    PinwatchError(.badInput, "this is not \(expected)", at: location, hint: "--into edits only those; see --to")
  }
}
