import PinwatchAttest
import PinwatchFormats
import PinwatchHTTP

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Sealed bodies, for backends that have no HPKE. Nothing is kept between the two calls, so any instance can take either.
extension Service {
  func unseal(_ request: ServerRequest) async throws -> ServerResponse {
    let opened = try await open(Fields(request.body))
    return ServerResponse(json: .object(["body": .string(opened.body.base64EncodedString())]))
  }

  /// The answer is what the backend sends to the app, byte for byte.
  func sealReply(_ request: ServerRequest) async throws -> ServerResponse {
    let fields = try Fields(request.body)
    let reply = try fields.bytes("reply")
    return ServerResponse(type: "application/json", body: Array(try await open(fields).sealReply(reply)))
  }

  private func open(_ fields: Fields) async throws -> OpenedBody {
    guard !settings.sealingKeys.isEmpty else { throw Refusal.turnedOff(without: .sealingKey) }
    let sealed = try AttestRequest(method: fields.text("method"), path: fields.text("path"), body: fields.bytes("body"))
    return try await SealedBodyOpener(keys: settings.sealingKeys).open(sealed)
  }
}
