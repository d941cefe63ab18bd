#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Data {
  /// Reads JOSE's spelling: the URL-safe alphabet with no padding. Any other spelling of the same bytes is refused.
  package init?(base64URL text: String) {
    var digits = text.utf8.map { $0.swapping("-", for: "+").swapping("_", for: "/") }
    while !digits.count.isMultiple(of: 4) {
      digits.append(UInt8(ascii: "="))
    }
    guard let data = Data(base64Encoded: Data(digits)), data.base64URL == text else { return nil }
    self = data
  }

  package var base64URL: String {
    let digits = base64EncodedData().filter { $0 != UInt8(ascii: "=") }
    return String(decoding: digits.map { $0.swapping("+", for: "-").swapping("/", for: "_") }, as: UTF8.self)
  }
}

extension UInt8 {
  fileprivate func swapping(_ old: Unicode.Scalar, for new: Unicode.Scalar) -> UInt8 {
    self == UInt8(ascii: old) ? UInt8(ascii: new) : self
  }
}
