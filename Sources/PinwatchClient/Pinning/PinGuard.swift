import Foundation
import PinwatchCore

/// Judges each new connection by the pins of the moment, and sets off what follows from it: the report of a failure,
/// and the search for an update.
final class PinGuard: ConnectionJudge {
  private struct Endpoint: Hashable {
    let host: HostName
    let port: Int
  }

  private struct Refusal {
    let failure: PinningFailure
    let time: Date

    func isRecent(at now: Date) -> Bool { time.isWithin(30, before: now) }
  }

  let updater: Updater?
  let reports: ReportQueue?
  private let builtIn: PinPolicy
  private let strictestMode: Pinning.Mode
  private let onFailure: @Sendable (PinningFailure) -> Void
  private let device: any Device
  /// The system turns a refusal into a plain `cancelled`, so the reason is kept here while that error is on its way.
  private let refusals: Locked<[Endpoint: Refusal]> = Locked([:])

  init(
    builtIn: PinPolicy, strictestMode: Pinning.Mode, updater: Updater?, reports: ReportQueue?,
    onFailure: @escaping @Sendable (PinningFailure) -> Void, device: any Device
  ) {
    self.builtIn = builtIn
    self.strictestMode = strictestMode
    self.updater = updater
    self.reports = reports
    self.onFailure = onFailure
    self.device = device
  }

  var status: Pinning.Status { status(under: updater?.current) }

  func allowsConnection(to host: String, port: Int, evaluate: () -> EvaluatedChain) -> Bool {
    let endpoint = Endpoint(host: HostName(connectingTo: host), port: port)
    let failure = findFailure(at: endpoint, evaluate: evaluate)
    startChores(afterFailure: failure != nil)
    guard let failure else { return true }
    if failure.wasRefused { remember(failure, at: endpoint) }
    onFailure(failure)
    return !failure.wasRefused
  }

  /// The reason for which a connection to a URL's host has just been refused, if one has.
  func lastRefusal(at url: URL) -> PinningFailure? {
    guard let host = url.host(percentEncoded: true) else { return nil }
    let endpoint = Endpoint(host: HostName(connectingTo: host.removingPercentEncoding ?? host), port: url.port ?? 443)
    guard let refusal = refusals.withLock({ $0[endpoint] }), refusal.isRecent(at: device.clock.now) else { return nil }
    return refusal.failure
  }

  /// Starts whatever is due, and does not wait for it.
  func startChores(afterFailure: Bool = false) {
    updater?.startIfDue(afterFailure: afterFailure)
    reports?.startIfDue()
  }

  private func status(under update: PinUpdate?) -> Pinning.Status {
    guard let update else { return Pinning.Status(mode: strictestMode, serial: nil, expiry: nil) }
    let mode = Pinning.Mode(update.mode(at: device.clock.now)).weakened(to: strictestMode)
    return Pinning.Status(mode: mode, serial: update.serial, expiry: update.expiry)
  }

  private func remember(_ failure: PinningFailure, at endpoint: Endpoint) {
    let now = device.clock.now
    refusals.withLock { refusals in
      refusals = refusals.filter { $0.value.isRecent(at: now) }
      refusals[endpoint] = Refusal(failure: failure, time: now)
    }
  }

  private func findFailure(at endpoint: Endpoint, evaluate: () -> EvaluatedChain) -> PinningFailure? {
    let update = updater?.current
    let pins = ActivePins(policy: update?.policy ?? builtIn, status: status(under: update))
    guard let domain = pins.domain(pinning: endpoint.host) else { return nil }
    let chain = evaluate()
    let failure = pins.findFailure(
      of: chain, under: domain, host: endpoint.host, port: endpoint.port, using: device.cryptography)
    guard let failure else { return nil }
    reports?.add(
      FailureReport(
        failure, chain: chain, domain: domain, isEnforced: pins.enforces(domain), app: device.app, at: device.clock.now)
    )
    return failure
  }
}

extension Pinning.Mode {
  fileprivate init(_ mode: PinUpdate.Mode) {
    switch mode {
    case .enforce: self = .enforce
    case .report: self = .report
    case .off: self = .off
    }
  }

  fileprivate func weakened(to strictest: Pinning.Mode) -> Pinning.Mode {
    switch strictest {
    case .enforce: self
    case .report: self == .off ? .off : .report
    case .off: .off
    }
  }
}
