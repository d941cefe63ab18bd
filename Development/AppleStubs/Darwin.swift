// The names are Apple's.
// swift-format-ignore-file: AlwaysUseLowerCamelCase, TypeNamesShouldBeCapitalized

import Foundation

public struct extern_proc {
  public var p_flag: Int32
}

public struct kinfo_proc {
  public var kp_proc: extern_proc
  public init() { fatalError() }
}

public var CTL_KERN: Int32 { fatalError() }
public var KERN_PROC: Int32 { fatalError() }
public var KERN_PROC_PID: Int32 { fatalError() }
public var P_TRACED: Int32 { fatalError() }

public func sysctl(
  _ name: UnsafeMutablePointer<Int32>?, _ count: UInt32, _ old: UnsafeMutableRawPointer?,
  _ oldSize: UnsafeMutablePointer<Int>?, _ new: UnsafeMutableRawPointer?, _ newSize: Int
) -> Int32 { fatalError() }

// This is in Apple's Foundation, and missing from Linux's.
extension URL {
  public static var applicationSupportDirectory: URL { fatalError() }
}
