import PinwatchCore
import PinwatchFormats
import PinwatchModel
import PinwatchSupport

/// Finds what a file shows of pinning besides the configs that could be read from it.
struct LooseSigns {
  /// Words that only code which pins has any use for.
  static let markers: [String: Mechanism] = [
    "PinnedCertificatesTrustEvaluator": .alamofire, "PublicKeysTrustEvaluator": .alamofire,
    "pinCertificates": .alamofire, "pinPublicKeys": .alamofire, "AFSSLPinningModeCertificate": .afnetworking,
    "AFSSLPinningModePublicKey": .afnetworking, "SecTrustSetAnchorCertificates": .urlSession,
    "setTrustedCertificatesBytes": .flutter, "allowedSHAFingerprints": .flutter, "initializeSslPinning": .reactNative,
    "sslPinning": .reactNative, "SSLPinning": .capacitor, "GetPublicKeyString": .dotnet, "CertificatePinner": .okhttp,
    "kTSKPublicKeyHashes": .trustkit, "setCertificateEntry": .code,
  ]
  private static let cordovaModes: [String] = ["setServerTrustMode", "setSSLCertMode"]
  /// Reading the server's certificate is pinning only in a file that also answers its challenge.
  private static let certificateReaders: [String] = [
    "SecTrustGetCertificateAtIndex", "SecTrustCopyCertificateChain", "SecTrustCopyKey", "SecCertificateCopyData",
  ]
  private static let fingerprintUsers: [String] = [
    "allowedSHAFingerprints", "badCertificateCallback", "validateCertificate", "CertificatePinningInterceptor",
    "HttpCertificatePinning",
  ]
  private static let dotNetCallbacks: [String] = [
    "ServerCertificateCustomValidationCallback", "ServerCertificateValidationCallback",
  ]
  private static let pinWords: [String] = ["pin", "pins", "pinned", "pinning", "spki"]

  /// All that a file has to hold to be worth reading.
  static let needles: NeedleSet = NeedleSet(
    Array(markers.keys) + cordovaModes + certificateReaders + fingerprintUsers + dotNetCallbacks
      + [
        PinnerCalls.pinPrefix, TrustKitReader.Key.domains, InfoPlistReader.Key.domains, "sha256Keys",
        "AddCertificatePinner", "checkServerTrusted", PolicyCalls.module, PolicyCalls.type,
      ],
    findsQuotedDigests: true)

  private let file: SourceFile
  /// The first place where the file calls on some way of pinning.
  private(set) var marker: PinSign?

  init(file: SourceFile) {
    self.file = file
    marker = findMarker()
  }

  /// Every string that is, or may be, a pin or a fingerprint, with the position of its token.
  func values() -> [(position: Int, sign: PinSign)] {
    let mechanism = marker?.mechanism ?? .code
    let comparesFingerprints =
      [.urlSession, .dotnet].contains(mechanism) || Self.fingerprintUsers.contains(where: file.mentions)
    return file.tokens.indices.filter { file.tokens[$0].kind == .string }.flatMap { position in
      let text = file.tokens[position].text
      var kinds = pins(in: text, at: position)
      if comparesFingerprints, let digest = Self.fingerprint(text) { kinds.append(.fingerprint(digest)) }
      return kinds.map { (position, sign($0, by: mechanism, at: position)) }
    }
  }

  private func findMarker() -> PinSign? {
    var found = Self.markers.flatMap { word, mechanism in file.positions(of: word).filter(isUse).map { ($0, mechanism) }
    }
    found += Self.cordovaModes.flatMap(file.positions(of:)).filter { file[$0 + 2]?.text == "pinned" }.map {
      ($0, .cordova)
    }
    if file.mentions("serverTrust") || file.mentions("URLAuthenticationChallenge") {
      found += Self.certificateReaders.flatMap(file.positions(of:)).map { ($0, .urlSession) }
    }
    if file.mentions("MessageDigest") || file.mentions("getPublicKey") || file.mentions("publicKey") {
      found += file.positions(of: "checkServerTrusted").map { ($0, .code) }
    }
    if Self.dotNetCallbacks.contains(where: file.mentions) {
      found += ["Thumbprint", "GetCertHashString"].flatMap(file.positions(of:)).map { ($0, .dotnet) }
    }
    // In JSON, the key of Capacitor's plugin is a string.
    found += file.tokens.indices.filter {
      file.tokens[$0].kind == .string && file.tokens[$0].text == "SSLPinning" && isUse($0)
    }.map { ($0, .capacitor) }
    return found.filter { !file.isForDebugOnly(at: $0.0) }.min { $0.0 < $1.0 }.map { sign(.code, by: $1, at: $0) }
  }

  /// An import, a type or a declaration of the name pins nothing.
  private func isUse(_ position: Int) -> Bool {
    let declarers = ["class", "struct", "func", "function", "case", "fun"]
    guard !declarers.contains(where: { file.has($0, at: position - 1) }) else { return false }
    switch file.tokens[position].text {
    case "CertificatePinner":
      return file.has("Builder", at: position + 2) && file.has("(", at: position + 3) && file.mentions("add")
    case "initializeSslPinning": return file.has("(", at: position + 1)
    case "sslPinning", "SSLPinning":
      return file.language == .javaScript && file.has(":", at: position + 1) && file.has("{", at: position + 2)
    default: return true
    }
  }

  private func pins(in text: String, at position: Int) -> [PinSign.Kind] {
    var strings = DigestStrings()
    strings.consume(ArraySlice(text.utf8))
    return strings.finds.compactMap { find in
      guard let pin = Pin(base64: find.base64) else { return nil }
      if find.hasPrefix { return .pin(pin) }
      // A template for another file says in its own text what the string is.
      guard text == find.base64 else {
        return text.contains("PublicKeyHashes") || text.contains("SPKI") || text.contains("<pin") ? .pin(pin) : nil
      }
      return isNamedAsPin(position) ? .pin(pin) : .possiblePin(pin)
    }
  }

  /// Whether the names just before a string, or before the list that holds it, speak of pins or of a key's hash.
  private func isNamedAsPin(_ position: Int) -> Bool {
    let anchors = [position] + file.brackets(around: position).prefix(1)
    let nearby = anchors.flatMap { anchor in
      file.tokens[max(0, anchor - 10)..<anchor].filter {
        $0.line >= file.tokens[anchor].line - 1 && $0.text.utf8.count < 44
      }
    }
    return nearby.contains { token in
      let words = Self.words(in: token.text)
      let namesKeyHash =
        !words.isDisjoint(with: ["public", "cert", "certificate", "ssl", "tls"])
        && !words.isDisjoint(with: ["hash", "hashes", "sha256"])
      return !words.isDisjoint(with: Self.pinWords) || namesKeyHash || (marker != nil && words.contains("key"))
    }
  }

  /// The words of `pinnedKeys` or `SSL_PIN`, in lower case.
  private static func words(in name: String) -> Set<String> {
    var spaced = ""
    for character in name {
      if character.isUppercase, spaced.last?.isLowercase == true { spaced.append("_") }
      spaced.append(character)
    }
    return Set(spaced.lowercased().split { !$0.isLetter && !$0.isNumber }.map(String.init))
  }

  /// SHA-256 or SHA-1 in hex, with or without separators.
  private static func fingerprint(_ text: String) -> [UInt8]? {
    guard text.utf8.count <= 96, let digest = [UInt8](hex: text.filter { $0 != ":" && $0 != " " }) else { return nil }
    return digest.count == 32 || digest.count == 20 ? digest : nil
  }

  private func sign(_ kind: PinSign.Kind, by mechanism: Mechanism, at position: Int) -> PinSign {
    let system: MobileSystem? =
      switch file.language {
      case .kotlin, .java, .groovy: .android
      case .swift, .objectiveC: .ios
      case .dart, .javaScript, .cSharp: nil
      }
    return PinSign(kind: kind, mechanism: mechanism, location: file.location(of: position), system: system)
  }
}
