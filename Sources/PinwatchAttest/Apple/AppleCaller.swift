import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Posts to Apple with a JWT, and sorts out the failures that all of its services share.
struct AppleCaller: Sendable {
  enum Failure: Error {
    case credentials(String)
    case outage(AppleOutage)
  }

  struct Reply {
    let status: Int
    let body: Data
    /// The body, without the JWT if it was echoed.
    let text: String

    var summary: String { "Apple answered \(status)" + (text.isEmpty ? "" : " \(text.quoted.printable)") }

    /// Apple's real bodies differ from those that it documents, so they are matched loosely.
    func mentions(_ lowerCaseWords: String) -> Bool { text.lowercased().holds(lowerCaseWords) }
  }

  /// Room for the largest receipt, in base64.
  private static let replyBytes: Int = 2 * Limits.attestationBytes

  let credentials: AppleCredentials
  let transport: any AppleTransport

  /// - Parameter scheme: What comes before the JWT in `Authorization`.
  func post(_ body: Data, to base: String, path: String, scheme: String, headers: [String: String] = [:], at time: Date)
    async throws(Failure) -> Reply
  {
    let token: String
    do {
      token = try credentials.token(at: time)
    } catch {
      throw .credentials(error.description)
    }
    var headers = headers
    headers["Authorization"] = scheme + token
    let url = (base.hasSuffix("/") ? String(base.dropLast()) : base) + path
    let reply = try await send(body, to: url, headers: headers, concealing: token)

    if reply.status == 401 || (reply.status == 400 && reply.mentions("authorization")) {
      credentials.discard(token)
      throw .credentials(
        "\(reply.summary) to \(credentials); check both ids, that the key is enabled for DeviceCheck and belongs to "
          + "the app's team, and this machine's clock")
    }
    return reply
  }

  private func send(_ body: Data, to url: String, headers: [String: String], concealing token: String)
    async throws(Failure) -> Reply
  {
    let answer: (status: Int, body: Data)
    do {
      answer = try await transport.post(to: url, headers: headers, body: body)
    } catch {
      // Some clients put the whole request in their errors.
      let detail = String(describing: error).replacing(token, with: "[JWT]")
      throw .outage(AppleOutage(.transport, "there is no reply from \(url): \(detail)"))
    }
    guard answer.body.count <= Self.replyBytes else {
      let message = "the reply from \(url) is larger than the limit of \(Self.replyBytes.asByteSize)"
      throw .outage(AppleOutage(answer.status == 200 ? .invalidReply : .status, message))
    }
    return Reply(status: answer.status, body: answer.body, text: answer.body.text.replacing(token, with: "[JWT]"))
  }
}
