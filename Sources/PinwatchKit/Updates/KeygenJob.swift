import PinwatchCore
import PinwatchModel
import PinwatchPKI
import PinwatchSupport

/// `pinwatch update keygen`: a new key pair, in two new files.
package enum KeygenJob {
  package static func run(writingTo path: String) throws(PinwatchError) -> GeneratedKey {
    let publicPath = path + ".pub"
    for taken in [path, publicPath] where Files.exists(taken) {
      throw PinwatchError(
        .misuse, "there is a file here already, and a key is never overwritten", at: Location(file: taken),
        hint: "name another file: an app that has the old key built in cannot be updated without it")
    }
    guard let key = try? P256PrivateKey.generate() else {
      throw PinwatchError(
        .cannotWrite, "OpenSSL could not make a P-256 key", at: Location(file: path),
        hint: "check the providers in OpenSSL's configuration")
    }

    try NewFile.write(P256KeyFile.text(of: key), to: path, isSecret: true)
    do {
      try NewFile.write(P256KeyFile.text(of: key.publicKey), to: publicPath, isSecret: false)
    } catch {
      NewFile.remove(path)
      throw error
    }
    return GeneratedKey(
      privatePath: path, publicPath: publicPath, publicKey: key.publicKey,
      thumbprint: key.publicKey.thumbprint(using: OpenSSLCryptography()))
  }
}
