import Foundation

public struct AppTransaction: Sendable {
  public static var shared: VerificationResult<AppTransaction> {
    get async throws { fatalError() }
  }
}

public enum VerificationResult<SignedType: Sendable>: Sendable {
  case unverified(SignedType, any Error)
  case verified(SignedType)
}

extension VerificationResult<AppTransaction> {
  public var jwsRepresentation: String { fatalError() }
}

public enum AppStore {
  public static var deviceVerificationID: UUID? { fatalError() }
}
