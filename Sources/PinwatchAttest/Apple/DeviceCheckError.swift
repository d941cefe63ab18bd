/// Why a DeviceCheck call gave no result. The texts are for your logs.
public enum DeviceCheckError: Error, Sendable, CustomStringConvertible {
  /// The client's token is not one that Apple accepts for this team and environment.
  case badDeviceToken(String)
  /// Apple refuses the server's credentials, clock or request. Never count this against the device.
  case serverFault(String)
  /// Nothing was learnt. After `setBits`, the bits may or may not have been set.
  case unavailable(AppleOutage)

  public var description: String {
    switch self {
    case .badDeviceToken(let message), .serverFault(let message): message
    case .unavailable(let outage): outage.description
    }
  }
}
