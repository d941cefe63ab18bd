import Foundation

open class DCAppAttestService {
  open class var shared: DCAppAttestService { fatalError() }

  open var isSupported: Bool { fatalError() }
  open func generateKey() async throws -> String { fatalError() }
  open func attestKey(_ keyId: String, clientDataHash: Data) async throws -> Data { fatalError() }
  open func generateAssertion(_ keyId: String, clientDataHash: Data) async throws -> Data { fatalError() }
}

open class DCDevice {
  open class var current: DCDevice { fatalError() }

  open var isSupported: Bool { fatalError() }
  open func generateToken() async throws -> Data { fatalError() }
}

public struct DCError: Error {
  public enum Code: Int, Sendable {
    case unknownSystemFailure, featureUnsupported, invalidInput, invalidKey, serverUnavailable
  }

  public var code: Code { fatalError() }
}
