import PinwatchSupport

/// Something that can be set by a flag or by a variable. Each takes a value.
struct Setting: Sendable {
  static let appID: Setting = Setting(
    "app-id", "ID", "An app to serve: its team id, a dot and its bundle id.", isRepeatable: true)
  static let listen: Setting = Setting("listen", "ADDRESS", "Where apps are served (127.0.0.1:8080).")
  static let internalListen: Setting = Setting(
    "internal-listen", "ADDRESS", "Where the proxy and backends are served (127.0.0.1:8081).")
  static let store: Setting = Setting("store", "PLACE", "A SQLite file or a postgresql:// URL (attest.sqlite).")
  static let storeFile: Setting = Setting("store-url-file", "FILE", "Holds that URL, if it has a password.")
  static let environment: Setting = Setting("environment", "NAME", "production (the default) or development.")
  static let builds: Setting = Setting(
    "build", "KIND", "A kind of build to let in, such as app-store (in production, all but development).",
    isRepeatable: true)
  static let behind: Setting = Setting("behind", "PROXY", "nginx, traefik or envoy. It turns on /v1/auth.")
  static let pathPrefix: Setting = Setting("path-prefix", "PATH", "What the proxy cuts from the front of public paths.")
  static let mode: Setting = Setting("mode", "MODE", "enforce (the default) or observe, unless the policy says.")
  static let policy: Setting = Setting(
    "policy", "FILE", "Modes and minimum versions, by route. It is read as it changes.")
  static let accountHeader: Setting = Setting(
    "account-header", "NAME", "The header in which the gateway names the account.")
  static let addressHeader: Setting = Setting(
    "address-header", "NAME", "The header in which the proxy gives the client's address.")
  static let accountLimit: Setting = Setting("account-limit", "N", "Challenges a minute for an account (60).")
  static let addressLimit: Setting = Setting(
    "address-limit", "N", "Challenges a minute for an address, and as many enrolments and reports (600).")
  static let issuer: Setting = Setting("issuer", "NAME", "The iss of tokens (pinwatch-server).")
  static let tokenLifetime: Setting = Setting("token-lifetime", "SECONDS", "How long a token lasts (600).")
  static let rotationDays: Setting = Setting("rotation-days", "N", "How long each key signs tokens (30).")
  static let internalTokenFile: Setting = Setting(
    "internal-token-file", "FILE", "Holds the secret for the routes that revoke, unseal, call Apple or read reports.")
  static let updates: Setting = Setting("updates", "FOLDER", "Holds pin updates, each named BUNDLE-ID.jws.")
  static let reportLimit: Setting = Setting("report-limit", "N", "How many failure reports are kept (10000).")
  static let roots: Setting = Setting("roots", "FILE", "The public roots by which reports are judged (this machine's).")
  static let privateRoot: Setting = Setting(
    "private-root", "FILE", "A root of your own, which reports may lead to.", isRepeatable: true)
  static let sealingKey: Setting = Setting(
    "sealing-key", "ID=FILE", "A private key that opens sealed bodies.", isRepeatable: true)
  static let attestRoot: Setting = Setting("attest-root", "FILE", "Apple's App Attestation Root CA (downloaded).")
  static let receiptRoot: Setting = Setting("receipt-root", "FILE", "Apple Root CA - G3 (downloaded).")
  static let appleKeyFile: Setting = Setting(
    "apple-key-file", "FILE", "Your DeviceCheck key. It turns on the fraud metric and the two bits.")
  static let appleKeyID: Setting = Setting("apple-key-id", "ID", "That key's id.")
  static let appleTeamID: Setting = Setting("apple-team-id", "ID", "That key's team (the start of the first --app-id).")
  static let appleURL: Setting = Setting("apple-url", "URL", "A stand-in for Apple's hosts, for tests.")
  static let log: Setting = Setting("log", "WHAT", "refusals (the default), or all for every request.")

  static let all: [Setting] = [
    appID, listen, internalListen, store, storeFile, environment, builds, behind, pathPrefix, mode, policy,
    accountHeader,
    addressHeader, accountLimit, addressLimit, issuer, tokenLifetime, rotationDays, internalTokenFile, updates,
    reportLimit, roots, privateRoot, sealingKey, attestRoot, receiptRoot, appleKeyFile, appleKeyID, appleTeamID,
    appleURL, log,
  ]

  static let variablePrefix: String = "PINWATCH_SERVER_"

  let flag: String
  let variable: String
  let placeholder: String
  let isRepeatable: Bool
  private let help: String

  private init(_ name: String, _ placeholder: String, _ help: String, isRepeatable: Bool = false) {
    flag = "--\(name)"
    variable = Self.variablePrefix + name.uppercased().replacing("-", with: "_")
    self.placeholder = placeholder
    self.help = help
    self.isRepeatable = isRepeatable
  }

  static var helpPage: String {
    let rows = all.map { "  \($0.flag) \($0.placeholder)\n      \($0.help)\($0.isRepeatable ? " Repeatable." : "")\n" }
    return """
      OVERVIEW: Attests apps, guards any API from its reverse proxy, hands out pin updates and collects failure reports.

      USAGE: pinwatch-server --app-id ID [OPTIONS]

      EXAMPLE:
        pinwatch-server --app-id ABCDE12345.com.example.shop --behind nginx --address-header X-Real-IP --mode observe

      OPTIONS:
      \(rows.joined())
      Defaults are in brackets. Each option can also be a variable: \(appID.flag) is \(appID.variable), with commas
      between several values. A flag overrides its variable.

      """
  }
}
