/// The options that several commands take. `Arguments.runOptions` reads them.
extension Option {
  static let roots: Option = Option(
    name: "--roots", value: "PATH",
    help: "A file or folder of public roots, in place of every device's own. Also PINWATCH_ROOTS.")
  static let devices: Option = Option(
    name: "--devices", value: "RANGE,…", isRepeatable: true,
    help: "The versions that have to connect, as in ios:15-,android:24-33. Android is by API level.")
  static let dnsServer: Option = Option(
    name: "--dns-server", value: "HOST:PORT", help: "Ask this resolver for CAA records, and not the system's.")
  static let privateRoot: Option = Option(
    name: "--private-root", value: "FILE", isRepeatable: true, help: "Add an anchor, as a user or an MDM profile would."
  )
  static let at: Option = Option(name: "--at", value: "TIME", help: "Judge at this ISO 8601 date or time, not now.")
  static let skip: Option = Option(
    name: "--skip", value: "ID", isRepeatable: true, help: "Leave out a rule, or a group such as ats.")
  static let chain: Option = Option(
    name: "--chain", value: "HOST=FILE", isRepeatable: true,
    help: "Judge FILE as what HOST serves, with no connection. HOST may be *.example.com, or *."
  )
  static let resolve: Option = Option(
    name: "--resolve", value: "HOST:PORT:ADDR[,ADDR…]", isRepeatable: true,
    help: "Connect to these addresses, as in curl. HOST may be *.")
  static let hostsFile: Option = Option(
    name: "--hosts-file", value: "FILE", isRepeatable: true, help: "More hosts, one a line, with # comments.")
  static let offline: Option = Option(name: "--offline", help: "Use no network at all.")
  static let quick: Option = Option(name: "--quick", help: "One handshake a host: the first address, and one key type.")
  static let timeout: Option = Option(
    name: "--timeout", value: "SECONDS", help: "For one attempt at one address. Default: 10.")
  static let retries: Option = Option(
    name: "--retries", value: "N", help: "More attempts when there is no answer. Default: 1.")
  static let jobs: Option = Option(name: "--jobs", value: "N", help: "Connections at once. Default: 64.")
  static let proxy: Option = Option(
    name: "--proxy", value: "URL", help: "An http:// or socks5:// proxy. Also https_proxy, all_proxy and no_proxy.")
  static let failOn: Option = Option(
    name: "--fail-on", value: "error|warning", help: "The least severity that fails the run. Default: error.")
  static let verbose: Option = Option(
    name: "--verbose", short: "-v", help: "Show the notes, which text otherwise only counts.")
  static let against: Option = Option(
    name: "--against", value: "PINSET",
    help: "Judge an app's own config with this pin-set's hosts, waivers and private roots, and compare the pins.")
  static let updateKey: Option = Option(
    name: "--public-key", value: "FILE", isRepeatable: true,
    help: "A public key that the app has built in. One of them has to have signed an update.")
  static let requirePins: Option = Option(name: "--require-pins", help: "Fail if nothing is pinned.")
  static let expiryDays: Option = Option(
    name: "--expiry-days", value: "N",
    help: "Warn this long before expiry. Default: a fifth of the leaf's life, up to 14.")

  static let xcconfig: Option = Option(
    name: "--xcconfig", value: "FILE", isRepeatable: true, help: "Build settings that override the Xcode project's.")
  static let variant: Option = Option(
    name: "--variant", value: "NAME", isRepeatable: true,
    help: "A Gradle variant, such as prodRelease. Default: every release variant.")

  static let ctLogs: Option = Option(
    name: "--ct-logs", value: "FILE|URL", help: "The log list, in place of the vendor's. Also PINWATCH_CT_LOGS.")
  static let ctPolicy: Option = Option(
    name: "--ct-policy", value: "apple|chrome", help: "Whose CT policy and log list. Default: apple.")
  static let cacert: Option = Option(
    name: "--cacert", value: "FILE", help: "PEM roots for pinwatch's own HTTPS requests. They never judge a host.")

  /// For every command that judges.
  static let judging: [Option] = [roots, privateRoot, at, skip]
  /// For the commands that judge an app and its backups.
  static let forApps: [Option] = [devices, dnsServer]
  /// For the commands that read repositories.
  static let forProjects: [Option] = [xcconfig, variant]
  /// For every command that may need the log list.
  static let transparency: [Option] = [ctLogs, ctPolicy, cacert]
  /// For every command that uses the network.
  static let fetching: [Option] = [offline, timeout, retries, proxy]
  /// For every command that looks at hosts.
  static let probing: [Option] = [chain, resolve, hostsFile, quick, jobs] + fetching
}
