import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Exchanges the receipts of one app's keys with Apple, for receipts that have a risk metric. It stores nothing.
public struct FraudMetricService: Sendable {
  /// A scheme and a host, to which `/v1/attestationData` is added. With nil, it is Apple's for each key's environment.
  public var baseURL: String?

  private let caller: AppleCaller
  private let verifier: AttestVerifier
  private let roots: AttestRoots

  public init(
    credentials: AppleCredentials, verifier: AttestVerifier, roots: AttestRoots, transport: any AppleTransport
  ) {
    caller = AppleCaller(credentials: credentials, transport: transport)
    self.verifier = verifier
    self.roots = roots
  }

  /// - Parameter time: Now. The new receipt has to be made within five minutes of it.
  public func refresh(_ key: EnrolledKey, at time: Date = Date()) async -> ReceiptRefresh {
    // Apple might renew the receipt, and the new one would then be thrown away.
    guard key.appID == verifier.appID else {
      let problem = "the key is for \(key.appID.quoted), and this service for \(verifier.appID.quoted)"
      return .credentialsRefused("\(problem.printable); use a service with that app's verifier")
    }
    do {
      let reply = try await caller.post(
        key.receipt.base64EncodedData(), to: baseURL ?? Self.applesURL(for: key.environment),
        path: "/v1/attestationData", scheme: "", at: time)
      switch reply.status {
      case 200: return verifyRenewal(reply.body, of: key, at: time)
      case 304: return .tooSoon
      case 400: return .keyRefused("\(reply.summary) to the receipt of a \(key.environment.rawValue) key")
      case 404: return .noData
      default: return .unavailable(AppleOutage(.status, reply.summary))
      }
    } catch {
      switch error {
      case .credentials(let message): return .credentialsRefused(message)
      case .outage(let outage): return .unavailable(outage)
      }
    }
  }

  private func verifyRenewal(_ body: Data, of key: EnrolledKey, at time: Date) -> ReceiptRefresh {
    guard let bytes = [UInt8](anyBase64: Array(body)) else {
      return .unavailable(AppleOutage(.invalidReply, "Apple's reply is not a receipt in base64"))
    }
    let receipt: AttestReceipt
    do {
      receipt = try verifier.verifyReceipt(Data(bytes), publicKey: key.publicKey, roots: roots, at: time)
    } catch {
      return .unavailable(AppleOutage(.invalidReply, "Apple's reply does not verify: \(error)"))
    }
    guard receipt.type == "RECEIPT", let metric = receipt.riskMetric, let from = receipt.notBefore,
      let until = receipt.expirationTime
    else {
      return .unavailable(AppleOutage(.invalidReply, "Apple's reply is not a renewed receipt with a metric and dates"))
    }
    return .renewed(
      RenewedReceipt(data: receipt.data, riskMetric: metric, refreshableFrom: from, refreshableUntil: until))
  }

  private static func applesURL(for environment: AttestEnvironment) -> String {
    switch environment {
    case .production: "https://data.appattest.apple.com"
    case .development: "https://data-development.appattest.apple.com"
    }
  }
}
