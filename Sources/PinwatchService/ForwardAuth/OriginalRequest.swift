import PinwatchHTTP
import PinwatchSupport

/// The proxy in front. It is never guessed, since a client can send any other proxy's headers.
enum Proxy: String, CaseIterable {
  case nginx, traefik, envoy
}

/// The request that the proxy is asking about.
struct OriginalRequest {
  let method: String
  /// The path and the query, still percent-encoded.
  let target: String
  /// The scheme and the host.
  private let origin: String

  var query: String? { target.splitAtByte("?")?.after }
  private var path: String { target.splitAtByte("?")?.before ?? target }

  init(askedAboutIn request: ServerRequest, by proxy: Proxy) throws {
    func require(_ name: String) throws -> String {
      guard let value = try request.header(name), !value.isEmpty else {
        throw Refusal(.rejected, "proxy", "\(proxy) did not send \(name); compare its config with the sample")
      }
      return value
    }
    switch proxy {
    case .nginx:
      try self.init(method: require("x-original-method"), url: require("x-original-url"), from: proxy)
    case .traefik:
      let method = try require("x-forwarded-method")
      let origin = try "\(require("x-forwarded-proto"))://\(require("x-forwarded-host"))"
      let target = try require("x-forwarded-uri")
      try self.init(method: method, origin: origin, target: target, from: proxy)
    case .envoy:
      let method = request.method
      let origin = try "\(request.header("x-forwarded-proto") ?? "https")://\(require("host"))"
      let target = String(decoding: request.target.utf8.dropFirst("/v1/auth".count), as: UTF8.self)
      try self.init(method: method, origin: origin, target: target, from: proxy)
    }
  }

  init(method: String, url: String, from proxy: Proxy) throws {
    let (origin, target) = Self.split(url)
    try self.init(method: method, origin: origin, target: target, from: proxy)
  }

  private init(method: String, origin: String, target: String, from proxy: Proxy) throws {
    self.method = method
    self.origin = origin
    self.target = target
    // With a '?' in its host, a client could make the URL seem to end before its path.
    guard target.utf8.first == UInt8(ascii: "/"), !origin.utf8.contains(where: "?#@\\".utf8.contains),
      Self.split(origin).target.isEmpty
    else { throw Refusal(.rejected, "proxy", "what \(proxy) sent is not a URL with a host and a path") }
  }

  /// Whether a proof's `htu` is this request's URL, after the normalising of RFC 3986.
  func hasAddress(_ address: String) -> Bool {
    if address == origin + path { return true }
    let (origin, target) = Self.split(String(decoding: address.utf8.prefix { !"?#".utf8.contains($0) }, as: UTF8.self))
    return Self.normalise(origin: origin) == Self.normalise(origin: self.origin)
      && Self.normalise(path: target) == Self.normalise(path: path)
  }

  /// Cuts a URL at its third slash.
  private static func split(_ url: String) -> (origin: String, target: String) {
    let bytes = Array(url.utf8)
    let end = bytes.indices.lazy.filter { bytes[$0] == UInt8(ascii: "/") }.dropFirst(2).first ?? bytes.endIndex
    return (bytes[..<end].text, bytes[end...].text)
  }

  private static func normalise(origin: String) -> String {
    let lowered = origin.lowercased()
    let defaultPort = lowered.hasPrefix("https:") ? ":443" : ":80"
    return lowered.hasSuffix(defaultPort) ? String(lowered.dropLast(defaultPort.count)) : lowered
  }

  private static func normalise(path: String) -> [UInt8] {
    let isUnreserved: (UInt8) -> Bool = { [$0].text.percentEncoded.utf8.count == 1 }
    return Array((path.isEmpty ? "/" : path).utf8).decodingEscapes(where: isUnreserved)
  }
}

extension String {
  /// Splits among bytes, because to Swift a `?` with a combining mark after it is another character.
  func splitAtByte(_ separator: Unicode.Scalar) -> (before: String, after: String)? {
    guard let index = utf8.firstIndex(of: UInt8(ascii: separator)) else { return nil }
    return (utf8[..<index].text, utf8[index...].dropFirst().text)
  }
}

extension [UInt8] {
  /// Undoes the percent escapes of some bytes, and writes the others in capitals. Foundation can only undo them all,
  /// and gives up on a text that has one stray `%`.
  func decodingEscapes(where isDecoded: (UInt8) -> Bool) -> [UInt8] {
    var decoded: [UInt8] = []
    var rest = self[...]
    while let byte = rest.popFirst() {
      guard byte == UInt8(ascii: "%"), let escaped = [UInt8](hex: rest.prefix(2).text)?.first else {
        decoded.append(byte)
        continue
      }
      decoded += isDecoded(escaped) ? [escaped] : Array("%\([escaped].hex.uppercased())".utf8)
      rest = rest.dropFirst(2)
    }
    return decoded
  }
}
