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

/// One running instance: its two listeners, and the work behind them.
package struct Server: Sendable {
  /// An attestation is about 8 KB.
  private static let publicBodyLimit: Int = 64 << 10
  /// Room for a sealed body of 1 MiB and its reply, in base64.
  private static let internalBodyLimit: Int = 3 << 20

  package static var helpPage: String { Setting.helpPage }

  private let service: Service
  private let listeners: [HTTPListener]
  private let upkeep: Task<Void, Never>

  /// Everything that can be wrong with the settings shows here, before any request is taken.
  package static func start(words: [String], environment: [String: String]) async throws(PinwatchError) -> Server {
    let settings = try Settings(words: words, environment: environment)
    let service = try await Service(settings: settings)
    let outer = try listen(.public, for: service)
    let inner = try listen(.internal, for: service)
    warnOfTraps(in: settings, to: service.log)
    var entry = Log.Entry("listening")
    entry.listen = outer.address.description
    entry.internalListen = inner.address.description
    service.log.write(entry)
    return Server(service: service, listeners: [outer, inner], upkeep: Task { await service.keepUp() })
  }

  /// Answers the requests that have begun, and stores the last counts.
  package func stop() async {
    await withDiscardingTaskGroup { group in
      for listener in listeners { group.addTask { await listener.stop() } }
    }
    upkeep.cancel()
    await upkeep.value
    try? await service.tally.flush(at: Date())
    await service.store.close()
    service.log.write(Log.Entry("stopped"))
    service.log.flush()
  }

  private static func listen(_ listener: Router.Listener, for service: Service) throws(PinwatchError) -> HTTPListener {
    let isPublic = listener == .public
    let router = Router(
      listener: listener, routes: isPublic ? service.publicRoutes : service.internalRoutes, settings: service.settings,
      metrics: service.metrics, log: service.log)
    return try HTTPListener(
      at: isPublic ? service.settings.publicAddress : service.settings.internalAddress,
      limits: ListenerLimits(bodyBytes: isPublic ? publicBodyLimit : internalBodyLimit), handler: router)
  }

  private static func warnOfTraps(in settings: Settings, to log: Log) {
    for name in SettingValues.strayVariables(in: settings.runOptions.environment) {
      let hint = name.suggestion(from: Setting.all.map(\.variable)) ?? "see: pinwatch-server --help"
      log.warn("unknown-variable", "\(name) is not a setting, and was ignored; \(hint)")
    }
    if settings.proxy != nil, settings.addressHeader == nil {
      log.warn("shared-limit", "without --address-header, all clients share the limit of the proxy's own address")
    }
    let address = settings.internalAddress.address
    if address.prefixLength(in: "127.0.0.0/8") == nil, address != IPAddress("::1") {
      log.warn(
        "open-internal-listener", "the internal listener is not on loopback; let only the proxy and backends reach it")
    }
  }
}

extension Service {
  fileprivate init(settings: Settings) async throws(PinwatchError) {
    let metrics = Metrics()
    let log = Log(metrics: metrics)
    let policy = try PolicySource(settings: settings)
    let explainer = try ReportExplainer(options: settings.runOptions)
    let roots = try await AttestRoots.load(as: settings, log: log)
    let apple = try settings.appleCredentials.map { credentials throws(PinwatchError) in
      try AppleServices(credentials: credentials, settings: settings, roots: roots)
    }
    let store: ServerStore
    let keyring: TokenKeyring
    do {
      store = try await ServerStore.open(settings.store, environment: settings.environment)
      keyring = TokenKeyring(store: store, rotationInterval: settings.rotationInterval)
      try await keyring.maintain(at: Date())
    } catch {
      throw PinwatchError(.cannotWrite, "the store cannot be opened: \(Refusal(error).message)")
    }
    metrics.set(.storeIsUp, to: 1)
    metrics.set(.policyIsLoaded, to: 1)
    self.init(
      settings: settings, store: store, roots: roots, policy: policy, keyring: keyring,
      tokens: TokenReader(keyring: keyring, issuer: settings.issuer), explainer: explainer, apple: apple,
      tally: OutcomeTally(store: store), metrics: metrics, log: log)
  }
}
