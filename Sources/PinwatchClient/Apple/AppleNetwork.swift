#if canImport(Security)
  import Foundation
  import Security

  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  struct AppleNetwork: DeviceNetwork {
    func makeTransport(judgedBy judge: (any ConnectionJudge)?) -> any Transport {
      URLSessionTransport { challenge, completion in
        guard let judge else { return completion(.performDefaultHandling, nil) }
        answer(challenge, by: judge, completion: completion)
      }
    }

    /// No answer supplies a credential, so nothing here can make the system accept what it would have refused.
    func answer(
      _ challenge: URLAuthenticationChallenge, by judge: any ConnectionJudge, completion: @escaping ChallengeAnswer
    ) {
      guard challenge.protectionSpace.authenticationMethod == NSURLAuthenticationMethodServerTrust else {
        return completion(.performDefaultHandling, nil)
      }
      // Evaluation can wait for the network, and the app's delegate queue may be the main one.
      DispatchQueue.global(qos: .userInitiated).async {
        let space = challenge.protectionSpace
        let isAllowed = judge.allowsConnection(to: space.host, port: space.port) { Self.evaluate(space.serverTrust) }
        completion(isAllowed ? .performDefaultHandling : .cancelAuthenticationChallenge, nil)
      }
    }

    /// The trust keeps the policies that `URLSession` gave it, which check the host's name.
    private static func evaluate(_ trust: SecTrust?) -> EvaluatedChain {
      guard let trust else { return EvaluatedChain(isTrusted: false, certificates: []) }
      let isTrusted = SecTrustEvaluateWithError(trust, nil)
      let chain = SecTrustCopyCertificateChain(trust) as? [SecCertificate] ?? []
      return EvaluatedChain(isTrusted: isTrusted, certificates: chain.map { SecCertificateCopyData($0) as Data })
    }
  }
#endif
