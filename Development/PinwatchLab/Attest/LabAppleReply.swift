/// Each reply of Apple's that holds no receipt and no bits, as Apple documents it or as its users report it.
package enum LabAppleReply: Error {
  // The fraud metric.
  case notModified, incorrectEnvironment, noDataFound
  // DeviceCheck.
  case bitStateNotFound, failedToFindBitState, badDeviceToken, missingDeviceToken, badBits, badTimestamp
  case badAuthorizationToken, unverifiedAuthorizationToken, expiredAuthorizationToken, forbidden, methodNotAllowed
  // Both.
  case badPayload, invalidAuthorizationToken, tooManyRequests, serverError, serviceUnavailable

  var reply: HTTPServer.Reply {
    let (status, text): (Int, String) =
      switch self {
      case .notModified: (304, "")
      case .incorrectEnvironment: (400, "Incorrect Environment")
      case .noDataFound: (404, "No Data Found")
      case .bitStateNotFound: (200, "Bit State Not Found")
      case .failedToFindBitState: (200, "Failed to find bit state")
      case .badDeviceToken: (400, "Bad Device Token")
      case .missingDeviceToken: (400, "Missing or incorrectly formatted device token payload")
      case .badBits: (400, "Bad Bits")
      case .badTimestamp: (400, "Bad Timestamp")
      case .badAuthorizationToken: (400, "Bad Authorization Token")
      case .unverifiedAuthorizationToken: (401, "Unable to verify authorization token")
      case .expiredAuthorizationToken: (401, "Authorization Token Expired")
      case .forbidden: (403, "Forbidden")
      case .methodNotAllowed: (405, "Method Not Allowed")
      case .badPayload: (400, "Bad Payload")
      case .invalidAuthorizationToken: (401, "Invalid Authorization Token")
      case .tooManyRequests: (429, "Too Many Requests")
      case .serverError: (500, "Server Error")
      case .serviceUnavailable: (503, "Service Unavailable")
      }
    return HTTPServer.Reply(status: status, text.utf8)
  }
}
