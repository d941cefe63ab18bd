// The names are Apple's.
// swift-format-ignore-file: AlwaysUseLowerCamelCase, TypeNamesShouldBeCapitalized

import Foundation

public struct SHA256Digest: Sequence, Sendable {
  public func makeIterator() -> Array<UInt8>.Iterator { fatalError() }
}

public struct SHA256 {
  public static func hash<D: DataProtocol>(data: D) -> SHA256Digest { fatalError() }
}

public struct SymmetricKey: ContiguousBytes {
  public init<D: ContiguousBytes>(data: D) { fatalError() }
  public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R { fatalError() }
}

public enum P256 {
  public enum Signing {
    public struct ECDSASignature {
      public init<D: DataProtocol>(rawRepresentation: D) throws { fatalError() }
      public var rawRepresentation: Data { fatalError() }
    }

    public struct PublicKey {
      public init<Bytes: ContiguousBytes>(x963Representation: Bytes) throws { fatalError() }
      public var x963Representation: Data { fatalError() }
      public func isValidSignature<D: DataProtocol>(_ signature: ECDSASignature, for data: D) -> Bool { fatalError() }
    }

    public struct PrivateKey {
      public init(compactRepresentable: Bool = true) { fatalError() }
      public init<Bytes: ContiguousBytes>(rawRepresentation: Bytes) throws { fatalError() }
      public var rawRepresentation: Data { fatalError() }
      public var publicKey: PublicKey { fatalError() }
      public func signature<D: DataProtocol>(for data: D) throws -> ECDSASignature { fatalError() }
    }
  }

  public enum KeyAgreement {
    public struct PublicKey {
      public init<Bytes: ContiguousBytes>(x963Representation: Bytes) throws { fatalError() }
    }
  }
}

public enum SecureEnclave {
  public static var isAvailable: Bool { fatalError() }

  public enum P256 {
    public enum Signing {
      public struct PrivateKey {
        public init(compactRepresentable: Bool = true) throws { fatalError() }
        public init(dataRepresentation: Data) throws { fatalError() }
        public var dataRepresentation: Data { fatalError() }
        public var publicKey: CryptoKit.P256.Signing.PublicKey { fatalError() }
        public func signature<D: DataProtocol>(for data: D) throws -> CryptoKit.P256.Signing.ECDSASignature {
          fatalError()
        }
      }
    }
  }
}

public enum HPKE {
  public struct Ciphersuite {
    public static var P256_SHA256_AES_GCM_256: Ciphersuite { fatalError() }
  }

  public struct Sender {
    public init(recipientKey: P256.KeyAgreement.PublicKey, ciphersuite: Ciphersuite, info: Data) throws { fatalError() }
    public var encapsulatedKey: Data { fatalError() }
    public mutating func seal<M: DataProtocol, AD: DataProtocol>(_ msg: M, authenticating aad: AD) throws -> Data {
      fatalError()
    }
    public func exportSecret<Context: DataProtocol>(context: Context, outputByteCount: Int) throws -> SymmetricKey {
      fatalError()
    }
  }
}

public enum AES {
  public enum GCM {
    public struct SealedBox {
      public init<D: DataProtocol>(combined: D) throws { fatalError() }
    }

    public static func open<AD: DataProtocol>(_ box: SealedBox, using key: SymmetricKey, authenticating aad: AD) throws
      -> Data
    { fatalError() }
  }
}
