/// A host as it goes on the wire: lower-case ASCII with no trailing dot, or an IP address in its usual spelling.
package struct HostName: Hashable, Sendable, CustomStringConvertible {
  package let description: String

  /// - Parameter text: A name that is already in that form. Nothing is converted, since platforms compare plain text.
  package init(ascii text: String) {
    description = text
  }

  /// Accepts a name in any letter case and with a trailing dot. Nil for one that could not go on the wire as it is, such
  /// as a wildcard, a URL, a name with a port, or an international name that is not in its `xn--` form.
  package init?(normalising text: String) {
    let name = text.utf8.last == UInt8(ascii: ".") ? String(text.dropLast()) : text
    let isIPv6 = name.utf8.count(where: { $0 == UInt8(ascii: ":") }) >= 2
    let allowed = isIPv6 ? "0123456789abcdef:.".utf8 : "0123456789abcdefghijklmnopqrstuvwxyz-_.".utf8
    let lowered = name.lowercased()
    let labels = lowered.split(separator: ".", omittingEmptySubsequences: false)
    guard name.allSatisfy(\.isASCII), lowered.utf8.allSatisfy(allowed.contains), !labels.contains(where: \.isEmpty)
    else { return nil }
    description = lowered
  }

  /// Each domain above this one, nearest first. An address has none.
  package var ancestors: [HostName] {
    guard !isAddress else { return [] }
    var ancestors: [HostName] = []
    var rest = Array(description.utf8)[...]
    while let dot = rest.firstIndex(of: UInt8(ascii: ".")) {
      rest = rest[(dot + 1)...]
      ancestors.append(HostName(ascii: String(decoding: rest, as: UTF8.self)))
    }
    return ancestors
  }

  /// No name has a colon, or a last label of digits alone.
  private var isAddress: Bool {
    let bytes = Array(description.utf8)
    let lastLabel = bytes.reversed().prefix { $0 != UInt8(ascii: ".") }
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    return bytes.contains(UInt8(ascii: ":")) || lastLabel.allSatisfy(digits.contains)
  }
}
