import PinwatchCore
import PinwatchSupport

/// Reads and writes the files of the keys that sign updates and seal bodies. No error quotes any part of a file.
package enum P256KeyFile {
  package static func text(of key: P256PrivateKey) -> [UInt8] { armoured(key.pkcs8, as: "PRIVATE KEY") }
  package static func text(of key: P256Point) -> [UInt8] { armoured(key.subjectPublicKeyInfo, as: "PUBLIC KEY") }

  /// Never empty.
  package static func publicKeys(at path: String) throws(PinwatchError) -> [P256Point] {
    try points(of: KeyFile(at: path).items, at: Files.location(of: path))
  }

  /// Takes PKCS#8 and SEC 1, in PEM or DER, with or without a password.
  package static func privateKey(at path: String, password: @escaping KeyFile.PasswordSource) throws(PinwatchError)
    -> P256PrivateKey
  {
    let location = Files.location(of: path)
    let bytes = try Files.read(path, limit: Limits.keyFileBytes)
    var given: String?
    // This names whatever is wrong with the file, and bounds the time that its password takes. It keeps no secret.
    let file = try KeyFile(bytes: bytes, name: location.file) { name in
      given = given ?? password(name)
      return given
    }

    let halves = try points(of: file.items.filter(\.isPrivateKey), at: location)
    guard halves.count == 1 else {
      let contents = halves.isEmpty ? "no private key" : "\(halves.count) private keys"
      throw PinwatchError(
        .badInput, "the file holds \(contents)", at: location,
        hint: "give the one key that is to sign, as `pinwatch update keygen` wrote it, and not its .pub file")
    }

    let text = bytes.normalisedText
    let blocks = (try? PEM.blocks(in: text, file: location.file)) ?? []
    let forms = blocks.filter { $0.label.hasSuffix("PRIVATE KEY") }.map(\.canonicalText)
    for form in forms + [bytes, PEM.decodeBase64(text[...]) ?? []] where !form.isEmpty {
      let key = P256PrivateKey(owning: KeyDecoder.decodeKeyPair(form, password: given ?? ""))
      if let key, key.publicKey == halves.first { return key }
    }
    throw PinwatchError(
      .badInput, "the private key is inside another kind of file, or under an old cipher", at: location,
      hint: "save it by itself, as a PRIVATE KEY block in PEM")
  }

  private static func points(of items: [KeyFile.Item], at location: Location) throws(PinwatchError) -> [P256Point] {
    try items.uniqued(by: \.key.pin).map { item throws(PinwatchError) in
      if let point = P256Point(subjectPublicKeyInfo: item.key.der) { return point }

      guard item.key.p256Point == nil else {
        throw PinwatchError(
          .badInput, "the key's point is compressed, and apps read only the whole one", at: location,
          hint: "convert it with: openssl ec -conv_form uncompressed")
      }
      throw PinwatchError(
        .badInput, "the \(item.kindName) is \(item.key.algorithm), and only P-256 will do", at: location,
        hint: "make one with: pinwatch update keygen --out key.pem")
    }
  }

  private static func armoured(_ der: [UInt8], as label: String) -> [UInt8] {
    PEM.Block(label: label, location: Location(file: label), range: 0..<0, headers: [], der: der).canonicalText
  }
}
