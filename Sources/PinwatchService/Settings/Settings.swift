import PinwatchAttest
import PinwatchHTTP
import PinwatchKit
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The settings, checked, and with their secrets read.
struct Settings: Sendable {
  enum Logging: String {
    case refusals, all
  }

  static let longestTokenLifetime: Int = 3600
  private static let secretSizeLimit: Int = 64 << 10
  private static let shortestInternalToken: Int = 16

  let appIDs: [String]
  let publicAddress: ListenAddress
  let internalAddress: ListenAddress
  let store: String
  let environment: AttestEnvironment
  /// Nil for all.
  let builds: Set<ValidationCategory>?
  let proxy: Proxy?
  let pathPrefix: String
  let mode: Policy.Mode
  let policyFile: String?
  /// In lower case, as is the next.
  let accountHeader: String?
  let addressHeader: String?
  let accountLimit: Int
  let addressLimit: Int
  let issuer: String
  let tokenLifetime: Int
  let rotationInterval: TimeInterval
  let internalToken: String?
  let updatesFolder: String?
  let reportLimit: Int
  let sealingKeys: [String: any SealingKey]
  let attestRoot: String?
  let receiptRoot: String?
  let appleCredentials: AppleCredentials?
  let appleURL: String?
  let logging: Logging
  /// What the checker's own code needs, to judge reports and to reach Apple.
  let runOptions: RunOptions

  init(words: [String], environment variables: [String: String]) throws(PinwatchError) {
    let values = try SettingValues(words: words, environment: variables)
    appIDs = try Self.readAppIDs(values)
    publicAddress = try Self.readAddress(.listen, from: values, defaultPort: 8080)
    internalAddress = try Self.readAddress(.internalListen, from: values, defaultPort: 8081)
    store = try Self.readStore(values)
    environment = try values.choice(.environment, from: [.production, .development]) ?? .production
    builds = try Self.readBuilds(values, in: environment)
    proxy = try values.choice(.behind, from: Proxy.allCases)
    pathPrefix =
      try values.value(.pathPrefix, expecting: "a path such as /attest") { path in
        path.hasPrefix("/") ? String(path.dropLast(path.hasSuffix("/") ? 1 : 0)) : nil
      } ?? ""
    mode = try values.choice(.mode, from: Policy.Mode.allCases) ?? .enforce
    policyFile = values[.policy]
    accountHeader = try Self.readHeaderName(.accountHeader, from: values)
    addressHeader = try Self.readHeaderName(.addressHeader, from: values)
    accountLimit = try values.number(.accountLimit, in: 1...1_000_000_000) ?? 60
    addressLimit = try values.number(.addressLimit, in: 1...1_000_000_000) ?? 600
    issuer = values[.issuer] ?? "pinwatch-server"
    tokenLifetime = try values.number(.tokenLifetime, in: 1...Self.longestTokenLifetime) ?? 600
    rotationInterval = TimeInterval(try values.number(.rotationDays, in: 1...3650) ?? 30) * .day
    internalToken = try values[.internalTokenFile].map(Self.readInternalToken)
    updatesFolder = try values.value(.updates, expecting: "a folder that exists") { Files.isFolder($0) ? $0 : nil }
    reportLimit = try values.number(.reportLimit, in: 1...1_000_000) ?? 10_000
    sealingKeys = try Self.readSealingKeys(values)
    attestRoot = values[.attestRoot]
    receiptRoot = values[.receiptRoot]
    appleCredentials = try Self.readAppleCredentials(values, appID: appIDs[0])
    appleURL = values[.appleURL]
    logging = try values.choice(.log, from: [.refusals, .all]) ?? .refusals
    var options = RunOptions(
      time: Date(), environment: variables, names: RunOptions.SettingNames(chains: "", resolve: "", offline: ""))
    options.roots = values[.roots]
    options.privateRoots = values.all(.privateRoot)
    runOptions = options
  }

  private static func readAppIDs(_ values: SettingValues) throws(PinwatchError) -> [String] {
    let example = "ABCDE12345.com.example.shop"
    let appIDs = try values.all(.appID, expecting: "the team id, a dot and the bundle id, as in \(example)") { text in
      guard let (team, bundleID) = text.splitOnce(at: "."), team.utf8.count == 10, team == team.uppercased(),
        text.isBundleID, !bundleID.isEmpty
      else { return nil as String? }
      return text
    }
    guard !appIDs.isEmpty else {
      throw PinwatchError(.misuse, "no app is named", hint: "write --app-id \(example), or see: pinwatch-server --help")
    }
    return appIDs.uniqued()
  }

  /// An entitlement lets a development build attest in production, and only its category gives it away.
  private static func readBuilds(_ values: SettingValues, in environment: AttestEnvironment) throws(PinwatchError)
    -> Set<ValidationCategory>?
  {
    let known = ValidationCategory.named
    let named = try values.all(.builds, expecting: known.map(\.name).listed("or")) { name in
      known.first { $0.name == name }?.category
    }
    guard named.isEmpty else { return Set(named) }
    // Apple has categories that have no name here, and may add more.
    return environment == .production ? Set((0...255).map(ValidationCategory.init)).subtracting([.development]) : nil
  }

  private static func readAddress(_ setting: Setting, from values: SettingValues, defaultPort: UInt16)
    throws(PinwatchError) -> ListenAddress
  {
    let expected = "an IP address and a port, as in 127.0.0.1:\(defaultPort)"
    guard let address = ListenAddress(values[setting] ?? "127.0.0.1:\(defaultPort)") else {
      throw PinwatchError(.misuse, "\(setting.flag) is not an address to listen on", hint: "give \(expected)")
    }
    return address
  }

  private static func readHeaderName(_ setting: Setting, from values: SettingValues) throws(PinwatchError) -> String? {
    try values.value(setting, expecting: "the name of a header, with no colon") { name in
      name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-" || $0 == "_") } ? name.lowercased() : nil
    }
  }

  private static func readStore(_ values: SettingValues) throws(PinwatchError) -> String {
    if let file = values[.storeFile] {
      guard values[.store] == nil else {
        throw PinwatchError(.misuse, "both --store and --store-url-file are set", hint: "give one of them")
      }
      let url = try readSecret(at: file)
      guard ServerStore.isPostgres(url), !url.contains(where: \.isNewline) else {
        throw PinwatchError(
          .badInput, "it does not hold one postgresql:// URL", at: Location(file: file), hint: "put only the URL in it")
      }
      return url
    }
    // Anything else that looks like a URL would become the name of a file, with any password in it.
    return try values.value(.store, expecting: "the path of a file, or a postgresql:// URL") { place in
      ServerStore.isPostgres(place) || !(place.contains("://") || place.contains("=")) ? place : nil
    } ?? "attest.sqlite"
  }

  private static func readInternalToken(at path: String) throws(PinwatchError) -> String {
    let token = try readSecret(at: path)
    guard token.utf8.count >= shortestInternalToken, token.isPlainASCII, !token.contains(" ") else {
      throw PinwatchError(
        .badInput, "it does not hold one word of \(shortestInternalToken) or more ASCII characters",
        at: Location(file: path), hint: "make one with: openssl rand -hex 32")
    }
    return token
  }

  private static func readSealingKeys(_ values: SettingValues) throws(PinwatchError) -> [String: any SealingKey] {
    var keys: [String: any SealingKey] = [:]
    for (id, path) in try values.all(.sealingKey, expecting: "an id, '=' and a file", { $0.splitOnce(at: "=") }) {
      guard keys[id] == nil else {
        throw PinwatchError(.misuse, "two sealing keys have the id \(id.quoted)", hint: "give each an id of its own")
      }
      keys[id] = try readKey(at: path) { try LocalSealingKey(pem: $0) }
    }
    return keys
  }

  private static func readAppleCredentials(_ values: SettingValues, appID: String) throws(PinwatchError)
    -> AppleCredentials?
  {
    guard values[.appleKeyFile] != nil || values[.appleKeyID] != nil else { return nil }
    guard let path = values[.appleKeyFile], let keyID = values[.appleKeyID] else {
      throw PinwatchError(
        .misuse, "--apple-key-file and --apple-key-id go together", hint: "the id is in the name of Apple's .p8 file")
    }
    let teamID = values[.appleTeamID] ?? String(appID.prefix { $0 != "." })
    return try readKey(at: path) { try AppleCredentials(teamID: teamID, keyID: keyID, privateKeyPEM: $0) }
  }

  private static func readKey<Key>(at path: String, _ parse: (String) throws -> Key) throws(PinwatchError) -> Key {
    let text = try readSecret(at: path)
    do {
      return try parse(text)
    } catch {
      throw PinwatchError(.badInput, "\(error)", at: Location(file: path))
    }
  }

  private static func readSecret(at path: String) throws(PinwatchError) -> String {
    try Files.read(path, limit: secretSizeLimit).normalisedText.text.trimmed
  }
}

extension String {
  /// Whether it has only what Apple allows in one, which also makes it safe as the name of a file.
  var isBundleID: Bool {
    !isEmpty && !hasPrefix(".") && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "." || $0 == "-") }
  }
}
