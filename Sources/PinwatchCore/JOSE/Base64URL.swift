#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Data {
  /// Reads JOSE's spelling: the URL-safe alphabet with no padding. Any other spelling of the same bytes is refused.
  package init?(base64URL text: String) {
    var digits = Array(text.utf8)
    guard !digits.contains(where: { $0 == UInt8(ascii: "+") || $0 == UInt8(ascii: "/") || $0 == UInt8(ascii: "=") })
    else { return nil }
    digits = digits.map { $0.swapping("-", for: "+").swapping("_", for: "/") }
    while !digits.count.isMultiple(of: 4) {
      digits.append(UInt8(ascii: "="))
    }
    let padded = Data(digits)
    guard let data = Data(base64Encoded: padded), data.base64EncodedData() == padded else { return nil }
    self = data
  }

  package var base64URL: String {
    // An array is many times faster to go through than `Data` is.
    let digits = Array(base64EncodedData()).prefix { $0 != UInt8(ascii: "=") }
    return String(decoding: digits.map { $0.swapping("+", for: "-").swapping("/", for: "_") }, as: UTF8.self)
  }
}

extension UInt8 {
  fileprivate func swapping(_ old: Unicode.Scalar, for new: Unicode.Scalar) -> UInt8 {
    self == UInt8(ascii: old) ? UInt8(ascii: new) : self
  }
}
