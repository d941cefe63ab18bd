import Dispatch
import PinwatchFormats
import PinwatchHTTP
import PinwatchKit
import PinwatchModel
import PinwatchServerStore
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Gives each failure report the cause that `pinwatch explain` would.
final class ReportExplainer: Sendable {
  private let explainer: FailureExplainer
  /// Building paths can take long, and strangers choose the certificates, so it gets one thread and no more.
  private let queue: DispatchQueue = DispatchQueue(label: "pinwatch.reports", qos: .utility)

  init(options: RunOptions) throws(PinwatchError) {
    explainer = try FailureExplainer(options: options)
  }

  func explain(_ body: [UInt8]) async throws -> (report: FailureReport, explanation: FailureExplanation) {
    try await withCheckedThrowingContinuation { caller in
      queue.async { caller.resume(with: Result { try self.explainNow(body) }) }
    }
  }

  private func explainNow(_ body: [UInt8]) throws(Refusal) -> (FailureReport, FailureExplanation) {
    let document = try Fields(body).document
    do {
      let report = try FailureReport(document, at: Location(file: "report"))
      return (report, explainer.explain(report))
    } catch {
      throw .malformed(error.message)
    }
  }
}

extension Service {
  private static let listedGroups: Int = 100

  func takeReport(_ request: ServerRequest) async throws -> ServerResponse {
    try await limitAddress(of: request, for: "report")
    let (report, explanation) = try await explainer.explain(request.body)
    let kind = ReportKind(
      cause: explanation.cause.rawValue, host: report.host.description, app: Self.label(report.app ?? ""),
      version: Self.label(report.appVersion ?? ""))
    try await store.add(
      report: Data(request.body), kind: kind, reason: Self.label(explanation.reason, limit: 400),
      keeping: settings.reportLimit, at: Date())
    metrics.count(.reports, [kind.cause])
    var entry = Log.Entry("pin-failure")
    entry.reason = kind.cause
    entry.host = kind.host
    entry.app = kind.app
    entry.appVersion = kind.version
    log.write(entry)
    return ServerResponse(204)
  }

  func listReports(_ request: ServerRequest) async throws -> ServerResponse {
    let groups: [DocumentValue] = try await store.reportGroups(limit: Self.listedGroups).map { group in
      .object([
        "cause": .string(group.kind.cause), "host": .string(group.kind.host), "app": .string(group.kind.app),
        "appVersion": .string(group.kind.version), "count": .number(group.count),
        "lastReceived": .string(group.lastReceived.isoTime), "reason": .string(group.reason),
        // As a tree it could be many times its size, or have numbers that are not JSON.
        "latest": .string(Array(group.latest).normalisedText.text),
      ])
    }
    return ServerResponse(json: .object(["groups": .array(groups)]))
  }

  /// A stranger's text, short and with its control characters spelt out.
  private static func label(_ text: String, limit: Int = 100) -> String {
    String(String.UnicodeScalarView(text.unicodeScalars.prefix(limit))).printable
  }
}
