import PinwatchFormats
import PinwatchLab
import PinwatchSupport
import Testing

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The folder that holds Package.swift.
let repository = (0..<4).reduce(#filePath) { path, _ in Paths.folder(of: path) }

/// `swift test` builds the binary beside the tests. `make test-release` names another.
let serverBinary =
  ProcessInfo.processInfo.environment["PINWATCH_TEST_SERVER"]
  ?? [Paths.folder(of: CommandLine.arguments[0]), "\(repository)/.build/debug"]
  .compactMap { Paths.resolved("\($0)/pinwatch-server") }.first ?? "pinwatch-server is not built"

typealias Store = LabDeployment.Store

func deploy(_ store: Store = .sqlite) throws -> LabDeployment { try LabDeployment(binary: serverBinary, store: store) }

extension LabResponse {
  /// The status, and the word or the reason of a refusal: `403 rejected`.
  var verdict: String {
    let word = json["reason"]?.string ?? json["error"]?.string ?? headers["x-attest-status"]
    return word.map { "\(status) \($0)" } ?? "\(status)"
  }
}

extension LabServer {
  /// The verdict on a question that a proxy asks.
  func judge(_ question: LabRequest) throws -> String { try question.send(to: internalPort).verdict }

  /// A sample of `/metrics`, by its name without the prefix and its labels as they are written.
  func metric(_ name: String) throws -> Int? {
    let lines = try ask(LabRequest("GET", "/metrics")).body.text.split(separator: "\n")
    return lines.first { $0.hasPrefix("pinwatch_server_\(name) ") }?.split(separator: " ").last.flatMap { Int($0) }
  }

  /// Why the server says that it refused the questions of a proxy, with how often.
  func authRefusals(_ reason: String) throws -> Int {
    try metric(#"refusals_total{route="/v1/auth",reason="\#(reason)"}"#) ?? 0
  }

  @discardableResult
  func waitFor(event: String, count: Int = 1) throws -> DocumentValue {
    try LabServer.poll(event) { events.filter { $0["event"]?.string == event }.dropFirst(count - 1).first }
  }
}

extension LabRequest {
  func with(_ changes: [String: String?]) -> LabRequest {
    var changed = self
    for (name, value) in changes { changed.headers[name] = value }
    return changed
  }
}

extension [LabResponse] {
  var verdictCounts: [String: Int] { Dictionary(map { ($0.verdict, 1) }, uniquingKeysWith: +) }
}
