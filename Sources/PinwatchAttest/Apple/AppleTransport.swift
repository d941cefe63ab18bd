#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Carries requests to Apple. The library has no HTTP client, so that a backend can use its own.
public protocol AppleTransport: Sendable {
  /// Returns the reply whatever its status, and throws only if there is none. It has to time out, and must neither
  /// follow redirects nor log the headers.
  func post(to url: String, headers: [String: String], body: Data) async throws -> (status: Int, body: Data)
}
