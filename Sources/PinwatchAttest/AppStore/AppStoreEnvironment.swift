/// Which App Store signed a transaction. TestFlight builds use the sandbox, although they attest in production.
///
/// There is no case for Xcode's local store, whose transactions anyone can sign.
public enum AppStoreEnvironment: String, Sendable {
  case production = "Production"
  case sandbox = "Sandbox"
}
