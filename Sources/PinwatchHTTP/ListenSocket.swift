import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// An IP address and a port, such as `127.0.0.1:8080` or `[::1]:8080`. Port 0 stands for any that is free.
package struct ListenAddress: Sendable, CustomStringConvertible {
  package let address: IPAddress
  package let port: UInt16

  package var description: String { address.isV6 ? "[\(address)]:\(port)" : "\(address):\(port)" }

  package init?(_ text: String) {
    guard let colon = text.lastIndex(of: ":"), let port = UInt16(text[colon...].dropFirst()) else { return nil }
    let host = text[..<colon] == "localhost" ? "127.0.0.1" : text[..<colon]
    let isBracketed = host.hasPrefix("[") && host.hasSuffix("]")
    guard let address = IPAddress(String(isBracketed ? host.dropFirst().dropLast() : host)), address.isV6 == isBracketed
    else { return nil }
    self.init(address: address, port: port)
  }

  fileprivate init(address: IPAddress, port: UInt16) {
    self.address = address
    self.port = port
  }
}

/// Owns a socket that listens. It is made here because libmicrohttpd does not say why it could not make one.
final class ListenSocket: Sendable {
  let descriptor: Int32
  /// With the port that the system chose.
  let address: ListenAddress

  init(at wanted: ListenAddress) throws(PinwatchError) {
    let descriptor = socket(wanted.address.family, SystemCalls.streamSocketType, 0)
    var yes: Int32 = 1
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, socklen_t(MemoryLayout<Int32>.size))
    let isBound = wanted.address.withSocketAddress(port: wanted.port) { bind(descriptor, $0, $1) == 0 }
    guard isBound, listen(descriptor, SOMAXCONN) == 0 else {
      let cause = describe(errno: errno)
      close(descriptor)
      throw PinwatchError(
        .cannotWrite, "cannot listen on \(wanted): \(cause)", hint: "stop what is using it, or give another address")
    }
    self.descriptor = descriptor
    address = ListenAddress(address: wanted.address, port: Self.port(of: descriptor))
  }

  deinit { close(descriptor) }

  /// From here on the system turns new clients away, where they would otherwise wait in its queue.
  func turnClientsAway() { shutdown(descriptor, Int32(SHUT_RDWR)) }

  /// The port is at the same place in both families of address.
  private static func port(of descriptor: Int32) -> UInt16 {
    var bound = sockaddr_in6()
    var size = socklen_t(MemoryLayout<sockaddr_in6>.size)
    _ = withUnsafeMutablePointer(to: &bound) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { getsockname(descriptor, $0, &size) }
    }
    return UInt16(bigEndian: bound.sin6_port)
  }
}
