/// Converts between the two forms of a P-256 signature: DER, and the 64 bytes of r and s that JOSE uses.
package enum ECDSASignature {
  private static let integerLength: Int = 32

  /// Nil unless there are 64 bytes.
  package static func der(fromRaw raw: [UInt8]) -> [UInt8]? {
    guard raw.count == 2 * integerLength else { return nil }
    let r = encodeInteger(raw[..<integerLength])
    let s = encodeInteger(raw[integerLength...])
    return DER.encode(tag: DER.Tag.sequence, content: r + s)
  }

  package static func raw(fromDER der: [UInt8]) throws(Malformed) -> [UInt8] {
    var raw: [UInt8] = []
    for integer in try DER(der[...]).children(atLeast: 2).prefix(2) {
      let magnitude = try integer.content(tag: DER.Tag.integer).drop { $0 == 0 }
      guard magnitude.count <= integerLength else { throw Malformed() }
      raw += Array(repeating: 0, count: integerLength - magnitude.count) + magnitude
    }
    return raw
  }

  private static func encodeInteger(_ magnitude: ArraySlice<UInt8>) -> [UInt8] {
    var content = Array(magnitude.drop { $0 == 0 })
    // An INTEGER has at least one byte, and a top bit would make it negative.
    if content.isEmpty || content[0] >= 0x80 { content.insert(0, at: 0) }
    return DER.encode(tag: DER.Tag.integer, content: content)
  }
}
