extension ServerRequest {
  /// How long the body says that it is. Nil if it comes in chunks.
  ///
  /// libmicrohttpd 0.9 picks one reading of an ambiguous request, and the proxy in front may have picked the other.
  func declaredLength() throws(RequestFault) -> Int? {
    let lengths = values(of: "content-length")
    let encodings = values(of: "transfer-encoding")
    guard lengths.count + encodings.count <= 1, values(of: "host").count <= 1 else {
      throw .malformed("it gives its length or its host more than once")
    }
    guard target.hasPrefix("/"), target.utf8.allSatisfy({ $0 > UInt8(ascii: " ") }) else {
      throw .malformed("its target is not a path")
    }
    if let encoding = encodings.first {
      guard encoding.lowercased() == "chunked" else { throw .malformed("its transfer encoding is not 'chunked'") }
      return nil
    }
    guard let length = lengths.first else { return 0 }
    guard !length.isEmpty, length.utf8.allSatisfy("0123456789".utf8.contains) else {
      throw .malformed("its length is not a number")
    }
    return Int(length) ?? .max
  }
}
