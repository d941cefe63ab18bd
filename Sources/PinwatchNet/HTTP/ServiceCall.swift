/// One POST to a service that the user has chosen. It is never repeated or redirected.
package enum ServiceCall {
  /// - Parameter body: Text, such as JSON or base64.
  /// - Returns: The reply, whatever its status.
  package static func post(_ body: [UInt8], to url: String, headers: [String: String], settings: NetworkSettings)
    async throws(HTTPFailure) -> (status: Int, body: [UInt8])
  {
    let client = HTTPClient(settings: settings)
    var request = HTTPRequest(url: try client.parseURL(url), timeout: settings.timeout)
    request.upload = HTTPRequest.Upload(text: body, headers: headers)
    let response = try await client.send(request)
    return (response.status, response.body)
  }
}
