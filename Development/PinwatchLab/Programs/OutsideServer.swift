import Synchronization

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Below the range that the system hands out, so that no other socket takes one before the program does.
private let nextPort: Atomic<UInt16> = Atomic(.random(in: 15_000..<28_000))

extension Workspace {
  /// Starts a program on a free loopback port, and returns once it accepts connections.
  package func startServer(_ command: (UInt16) throws -> [String]) throws -> (child: Child, port: UInt16) {
    let port = try Self.freePort()
    let words = try command(port)
    let child = try start(words)
    for _ in 0..<6_000 {
      if let connection = try? Connection(to: "127.0.0.1", port: port) {
        // Closing is not enough if a program that was started just then has inherited the socket.
        shutdown(connection.descriptor, Int32(SHUT_RDWR))
        return (child, port)
      }
      usleep(10_000)
    }
    throw LabError("\(words) does not listen on port \(port)")
  }

  package static func freePort() throws -> UInt16 {
    for _ in 0..<1_000 {
      let port = nextPort.add(1, ordering: .relaxed).newValue
      if (try? ClosedPort(port: port)) != nil { return port }
    }
    throw LabError("no port is free")
  }
}
